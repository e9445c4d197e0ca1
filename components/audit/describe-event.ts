import { GRANT_STATUS } from "@/components/labels/grant-words";
import { SIGNAL_NAMES } from "@/lib/audit/measures";
import type { AuditRow, DecisionData } from "@/lib/audit/types";
import { plural, truncate } from "@/lib/base/text";
import { describeAccountEvent } from "./describe-account-event";
import { describeChannelEvent, isChannelEvent } from "./describe-channel-event";

const REVEALED = { original: "the payload as posted", payload: "the payload", arguments: "the arguments" };

const tally = ({ approvals }: DecisionData) =>
  approvals && approvals.needed > 1 ? ` (${approvals.have} of ${approvals.needed} approvals)` : "";

const moved = ({ moved_to }: { moved_to?: string | null }) =>
  moved_to ? `, which moved it to the ${moved_to} queue` : "";

function describeEdit(data: DecisionData): string {
  const isLast = !data.approvals || data.approvals.have >= data.approvals.needed;
  return `${isLast ? "approved the call with edits" : "edited the call"}${moved(data)}${tally(data)}`;
}

function describeRevocation({ data }: AuditRow & { action: "review.revoked" }): string {
  if (data.was === "pending") return data.decision === "edit" ? "undid the edit" : "took back their approval";
  return data.decision ? "revoked the decision" : "reopened the review";
}

function describeReopening({ actor, data }: AuditRow & { action: "review.reopened" }): string {
  if (data.restored) return "restored the review from a backup, so it may already have run";
  if (actor.type === "user") return "revoked the grant that had passed the call";
  return `reopened the review, since ${data.uncollected ?? "the decision was stale"}`;
}

const idOrErased = (id: string) => truncate(id, 80) || "(erased)";

/** The actor is then the rule itself. */
const isByRule = ({ actor, data }: AuditRow & { data: DecisionData }) => actor.type === "policy" && data.rule !== null;

/** What the actor did, to follow the actor's name. It may quote an agent, so show it as untrusted text. */
export function describeEvent(row: AuditRow): string {
  switch (row.action) {
    case "review.created":
      if (row.actor.type === "user") return `posted the payload on behalf of ${row.data.agent}`;
      return row.data.tool === null ? "asked for a review" : "asked to make the call";
    case "review.drafted":
      return `had ${row.data.model} draft the payload`;
    case "review.draft_failed":
    case "review.draft_skipped":
      return `kept the payload built by code, since ${row.data.reason}`;
    case "review.summarized":
      return `had ${row.data.model} write a summary`;
    case "review.summary_requested":
      return "asked for a new summary";
    case "review.approved":
      if (row.data.grant) return `(a rule) passed the call, on a grant of ${row.data.grant.by}`;
      if (row.data.granted) return `approved the call, and granted up to ${row.data.granted.calls} more like it`;
      if (isByRule(row)) return "(a rule) allowed the call";
      return `approved the ${row.data.tool === null ? "snapshot" : "call"}${tally(row.data)}`;
    case "review.edited":
      return describeEdit(row.data);
    case "review.rejected":
      if (row.data.stopped_by)
        return row.actor.type === "user"
          ? "stopped the run, which rejected this"
          : `(by ${row.data.stopped_by}) rejected the call`;
      return `${isByRule(row) ? "(a rule) denied" : "rejected"} the ${row.data.tool === null ? "request" : "call"}`;
    case "review.answered":
      return row.data.option ? `answered “${truncate(row.data.option.label, 80)}”` : "answered";
    case "review.requeued":
      if (isByRule(row)) return `(a rule) forwarded the work to ${row.data.to_agent}`;
      return `requeued the work for ${row.data.to_agent ?? row.data.agent}`;
    case "review.expired":
      return "ended the review, since nobody decided in time";
    case "review.escalated":
      return `moved the review from the ${row.data.from} queue to the ${row.data.to} queue, since ${row.data.cause === "unreachable" ? `${row.data.from} has too few people who may decide it` : "nobody decided in time"}`;
    case "review.assigned":
      return row.data.to === row.actor.name ? "took the review" : `assigned the review to ${row.data.to}`;
    case "review.unassigned":
      return row.data.was === row.actor.name ? "let the review go" : `unassigned ${row.data.was}`;
    case "review.moved":
      return `moved the review from the ${row.data.from} queue to the ${row.data.to} queue`;
    case "review.extended":
      return "extended the deadline";
    case "review.commented":
      return "commented";
    case "review.revoked":
      return describeRevocation(row) + moved(row.data);
    case "review.approval_voided":
      if (row.data.erased) return "dropped approvals that no longer counted";
      return `dropped ${plural(row.data.stale.length, "approval")} that no longer counted`;
    case "review.halt_lifted":
      return "lifted the halt";
    case "review.reopened":
      return describeReopening(row) + moved(row.data);
    case "review.withdrawn":
      return "withdrew the request";
    case "review.revealed":
      return `revealed ${REVEALED[row.data.part]}`;
    case "review.resumed":
      return row.data.action === "run" ? "resumed to make the call" : "resumed with the decision";
    case "review.resume_refused":
      return "tried to resume and was refused";
    case "review.abort_delivered":
      return "was told to stop";
    case "review.outcome_unknown":
      return "marked the outcome as unknown, since no report came";
    case "review.finished":
      return `${row.data.settled ? "recorded" : "reported"} that it ${row.data.status}`;
    case "review.purged":
      if (row.data.retention === null) return "purged the payload, in an erasure";
      return `purged the payload, which is kept for ${row.data.retention}`;
    case "grant.given":
      return `granted ${row.data.agent} up to ${plural(row.data.calls, "call")} of ${truncate(row.data.tool, 80)} like review #${row.data.from}`;
    case "grant.ended":
      return `ended the grant of review #${row.data.from} (${GRANT_STATUS[row.data.cause].toLowerCase()}), after ${plural(row.data.used, "call")}`;
    case "session.stopped":
      return `stopped the run ${idOrErased(row.data.session_id)} of ${row.data.agent}`;
    case "session.started":
      return `started the run ${idOrErased(row.data.session_id)} of ${row.data.agent} again`;
    case "task.ended":
      return `reported that task ${idOrErased(row.data.task_id)} ${row.data.status}`;
    case "tools.registered":
      return `registered ${plural(row.data.count, "tool")}`;
    case "tool.risk_changed":
      return `set the risk of ${truncate(row.data.tool, 80)} to ${row.data.to} for ${row.data.agent}`;
    case "audit.exported":
      if (row.data.format === "chain") return "exported the signed chain of the audit history";
      return `exported the audit history as ${row.data.format === "csv" ? "CSV" : "JSON Lines"}`;
    case "erasure.completed":
      return `erased a text, which purged ${plural(row.data.purged, "review")}`;
    case "audit.damaged":
      return "is named in a damaged row, which cannot be read";
    case "backup.created":
      return "made a backup";
    case "backup.restored":
      return `restored the backup of ${row.data.made_at}`;
    case "policy.applied":
      return `applied version ${row.data.version} of the policy`;
    case "alert.raised":
    case "alert.cleared":
      return `${row.action === "alert.raised" ? "raised an" : "cleared the"} alert for ${row.data.agent}: ${SIGNAL_NAMES[row.data.signal].toLowerCase()}`;
    case "secret.rotated":
      return "rotated the install's secret";
    case "thresholds.changed":
      return "changed the thresholds of the health signals";
    default:
      return isChannelEvent(row) ? describeChannelEvent(row) : describeAccountEvent(row);
  }
}
