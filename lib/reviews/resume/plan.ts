import { plural } from "@/lib/base/text";
import type { ResumeFacts } from "@/lib/payloads/kinds/reading";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import type { JsonText, ResumeAction, ToolCall } from "@/lib/reviews/types";

export interface Plan {
  acknowledgment: string;
  staleness_check: { is_stale: boolean; stale_fields: string[]; remediation: string };
  resume_action: string;
  tool_call: { name: string | null; arguments: JsonText };
  new_escalation_needed: boolean;
  escalation_reason: string | null;
  /** Only on abort. */
  rollback_summary?: string;
}

/** Advice about the agent's own context. What would void an approval is checked before the claim instead. */
function stalenessCheck(row: ReviewRow, facts: ResumeFacts, at: Date): Plan["staleness_check"] {
  const taken = facts.takenAt ? Date.parse(facts.takenAt) : row.createdAt.getTime();
  const fields = [
    ...(at.getTime() - taken > row.timeoutMs ? ["timestamp"] : []),
    ...(facts.flaggedStale ? ["staleness_indicator"] : []),
  ];
  return {
    is_stale: fields.length > 0,
    stale_fields: fields,
    remediation: fields.length
      ? "Earlier results may be out of date. Fetch again whatever the next steps rely on, and pause again if it differs."
      : "None needed.",
  };
}

function nextStep(action: ResumeAction, call: ToolCall | null, facts: ResumeFacts, message: string): string {
  if (action === "abort") return "Stop this work and say why. Make no further tool call for it.";
  const then = facts.instructions ? ` Then: ${facts.instructions}` : "";
  if (call) return `Call ${call.name} once, with exactly the arguments in tool_call.${then}`;
  return `Go on${facts.resumePoint ? ` from "${facts.resumePoint}"` : ""}, given this decision: ${message}`;
}

function rollbackSummary(row: ReviewRow, { completedSteps }: ResumeFacts): string {
  const lead =
    row.tool === null ? "Nothing was run for this review." : `${row.tool} did not run, so it needs no undoing.`;
  if (completedSteps.length === 0) return `${lead} No earlier step was reported.`;
  return `${lead} Still in effect, from ${plural(completedSteps.length, "earlier step")}: ${completedSteps.join("; ")}`;
}

/** The continuation object, worked out without a model. It is the same for a retry of the same attempt. */
export function planFor(
  row: ReviewRow,
  now: Date,
  facts: ResumeFacts,
  { action, call, message }: { action: ResumeAction; call: ToolCall | null; message: string },
): Plan {
  const expired = row.status === "expired";
  return {
    acknowledgment: `Review #${row.number} is loaded. ${message}`,
    staleness_check: stalenessCheck(row, facts, row.resumedAt ?? row.abortDeliveredAt ?? now),
    resume_action: nextStep(action, call, facts, message),
    tool_call: call ?? { name: null, arguments: "{}" },
    new_escalation_needed: expired,
    escalation_reason: expired ? "Nobody answered. If the work still matters, a person has to be asked again." : null,
    ...(action === "abort" && { rollback_summary: rollbackSummary(row, facts) }),
  };
}
