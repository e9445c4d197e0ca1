import { refOf } from "@/lib/access/actors";
import type { Actor } from "@/lib/access/types";
import type { DecisionData } from "@/lib/audit/types";
import type { Edit } from "./edit";
import { maskDecision, shownOption } from "./present";
import type { ReviewRow, StoredReview } from "./stored";
import type { Transition } from "./transition";
import type { Decision, DecisionType, Option, Summary } from "./types";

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
  /** The summary that was read, if that may not be the present one. */
  summary?: Summary;
  confirmed?: boolean;
  requestDigest?: string;
}

function auditData(by: Actor, row: ReviewRow, choice: Choice, decision: Decision): DecisionData {
  const { note, context, answer, changes, to_agent } = maskDecision(row, decision);
  return {
    version: row.version,
    checksum: row.checksum,
    title: row.title,
    summary: choice.summary ?? row.summary,
    seen_arguments_digest: row.argumentsDigest,
    arguments_digest: choice.edit?.row.argumentsDigest ?? row.argumentsDigest,
    changes,
    note,
    context,
    answer,
    option: shownOption(row, decision.option),
    to_agent,
    risk: row.risk,
    confirmed: choice.confirmed ?? false,
    queue: row.queue,
    role: by.type === "user" ? by.role : null,
    channel: by.type === "user" ? by.channel : null,
    rule: null,
    policy_version: null,
  };
}

/** What a decision does to a pending review, whether a person, the policy or a time-out made it. */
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
  };
  const byPerson = by.type === "user";
  const liftsHalt = byPerson && (type === "requeue" || type === "answer");
  return {
    by,
    event: { action: ACTIONS[type], data: auditData(by, row, choice, decision) },
    set: {
      ...(edit && { ...edit.row, version: row.version + 1 }),
      status: type === "reject" ? "rejected" : "decided",
      decision,
      decisionDigest: choice.requestDigest ?? null,
      handedTo: decision.to_agent,
      approvals: byPerson && (type === "approve" || type === "edit") ? [decision.by] : [],
      halting: row.halting && !liftsHalt,
    },
    setPayload: edit?.payload,
  };
}
