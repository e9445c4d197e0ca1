import { isDeepStrictEqual } from "node:util";
import type { PasskeyRef } from "@/db/types";
import type { DecisionData } from "@/lib/audit/types";
import type { Actor } from "@/lib/base/actors";
import { countsIn } from "@/lib/base/permissions";
import { refOf } from "@/lib/base/system-actors";
import { maskText } from "@/lib/masking/mask";
import type { ReviewRow, StoredReview } from "@/lib/reviews/store/read-review";
import type { ActorRef, Approval, Decision, DecisionType, Option, Summary } from "@/lib/reviews/types";
import type { Edit } from "./edit";
import { shownOption } from "./present";
import type { Transition } from "./transition";

const ACTIONS = {
  approve: "review.approved",
  edit: "review.edited",
  reject: "review.rejected",
  answer: "review.answered",
  requeue: "review.requeued",
} as const;

/** A decision that has passed its checks. */
export interface Choice {
  type: DecisionType;
  note?: string | null;
  context?: string | null;
  answer?: string | null;
  option?: Option;
  toAgent?: string | null;
  edit?: Edit;
  /** For an approval of arguments that were edited before it. */
  editedBy?: ActorRef;
  /** How the decision stands to a grant or a stop. */
  marks?: Pick<Decision, "grant" | "granted" | "stopped_by">;
  /** The summary that was read, if that may not be the present one. */
  summary?: Summary;
  preview?: DecisionData["preview"];
  /** The review's secrets, which a note may repeat. */
  secrets?: string[];
  confirmed?: boolean;
  passkey?: PasskeyRef;
  bulk?: boolean;
  requestDigest?: string;
}

/** The approvals that stand after this choice, or null if it is of the sort that one actor settles. */
function approvalsAfter(by: Actor, row: ReviewRow, choice: Choice, at: string): Approval[] | null {
  if (by.type !== "user" || (choice.type !== "approve" && choice.type !== "edit")) return null;
  const { note = null, context = null, requestDigest = null, edit } = choice;
  const queue = edit?.row.queue ?? row.queue;
  const approval = { by: refOf(by), at, queue, edited: edit !== undefined, note, context, requestDigest };
  const own = countsIn(by, queue) ? [approval] : [];
  return edit ? own : [...row.approvals, ...own];
}

/** The agent hears what every approver wrote, not only the last. */
function joined(approvals: Approval[]): Pick<Decision, "note" | "context"> {
  const all = (field: "note" | "context") => approvals.flatMap((approval) => approval[field] ?? []).join("\n") || null;
  return { note: all("note"), context: all("context") };
}

function masked(row: ReviewRow, decision: Decision, { secrets }: Choice): Decision {
  const mask = (text: string | null) => text && maskText(text, secrets);
  const { note, context, answer, option } = decision;
  return {
    ...decision,
    note: mask(note),
    context: mask(context),
    answer: mask(answer),
    option: shownOption(row, option)?.id ?? null,
  };
}

function auditData(
  by: Actor,
  row: ReviewRow,
  choice: Choice,
  decision: Decision,
  approvals: Approval[] | null,
): DecisionData {
  const landed = { ...row, ...choice.edit?.row };
  const { note, context, answer, changes, to_agent } = masked(row, decision, choice);
  return {
    version: row.version,
    checksum: row.checksum,
    title: row.title,
    summary: choice.summary ?? row.summary,
    ...(choice.preview && { preview: choice.preview }),
    seen_arguments_digest: row.argumentsDigest,
    arguments_digest: landed.argumentsDigest,
    changes,
    note,
    context,
    answer,
    option: shownOption(row, decision.option),
    to_agent,
    risk: row.risk,
    confirmed: choice.confirmed ?? false,
    ...(choice.passkey && { passkey: choice.passkey }),
    bulk: choice.bulk ?? false,
    queue: row.queue,
    role: by.type === "user" ? by.role : null,
    channel: by.type === "user" ? by.via : null,
    approvals: approvals && { have: approvals.length, needed: landed.approvalsNeeded },
    moved_to: landed.queue === row.queue ? null : landed.queue,
    rule: row.routing.rule,
    policy_version: row.routing.version,
    ...(decision.grant && { grant: { id: decision.grant.id, by: decision.grant.by.name } }),
    ...(decision.granted && { granted: decision.granted }),
    ...(decision.stopped_by && { stopped_by: decision.stopped_by.name }),
  };
}

/** What a decision does to a pending review, whoever made it. Short of its approvals, the review stays pending. */
export function decisionTransition(by: Actor, { row, now }: StoredReview, choice: Choice): Transition {
  const { type, edit } = choice;
  const decision: Decision = {
    type,
    by: refOf(by),
    at: now.toISOString(),
    note: choice.note ?? null,
    context: choice.context ?? null,
    answer: choice.answer ?? null,
    option: choice.option?.id ?? null,
    to_agent: (type === "approve" ? row.toAgent : choice.toAgent) ?? null,
    changes: edit?.changes ?? [],
    ...(choice.editedBy && { edited_by: choice.editedBy }),
    ...choice.marks,
  };
  const approvals = approvalsAfter(by, row, choice, decision.at);
  const isSettled = !approvals || approvals.length >= (edit?.row.approvalsNeeded ?? row.approvalsNeeded);
  const final = { ...decision, ...(approvals && joined(approvals)) };
  const shown = masked(row, final, choice);
  const liftsHalt = by.type === "user" && (type === "requeue" || type === "answer");
  return {
    by,
    event: { action: ACTIONS[type], data: auditData(by, row, choice, decision, approvals) },
    set: {
      ...(edit && { ...edit.row, version: row.version + 1 }),
      approvals: approvals ?? [],
      decisionDigest: choice.requestDigest ?? null,
      ...(isSettled && {
        status: type === "reject" ? "rejected" : "decided",
        decision: final,
        maskedDecision: isDeepStrictEqual(shown, final) ? null : shown,
        handedTo: decision.to_agent,
        halting: row.halting && !liftsHalt,
      }),
    },
    setPayload: edit?.payload,
  };
}
