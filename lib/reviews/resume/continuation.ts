import { serialize, verbatim } from "@/lib/base/json/serialize";
import type { JsonObject } from "@/lib/base/json/value";
import { traitsOf } from "@/lib/payloads/kinds";
import { resumeFacts } from "@/lib/payloads/resume-facts";
import { parseObject } from "@/lib/reviews/core/arguments";
import { changesFromProposal } from "@/lib/reviews/core/changes";
import { giveWayFor } from "@/lib/reviews/core/give-way-for";
import type { ReviewRow, StoredReview } from "@/lib/reviews/store/read-review";
import { shownArguments, shownPayload, unmasked } from "@/lib/reviews/store/secrets";
import type { JsonText, ResumeAction, ToolCall } from "@/lib/reviews/types";
import { resumePrompt } from "@/prompts/resume";
import { fitRecord } from "./fit-record";
import { messageFor } from "./message";
import { resumerOf } from "./outcome";
import { type Plan, planFor } from "./plan";

/** What a resume hands to an agent. */
export interface Continuation {
  action: ResumeAction;
  /** Only when the action is `run`. */
  tool_call: ToolCall | null;
  /** The agent that goes on, when it is not the one asking. */
  handed_to: string | null;
  message: string;
  /** Null for a caller who has asked for a minimal reply. */
  guidance: { plan: Plan; prompt: string } | null;
  state: JsonText | null;
}

/** Only an approval or an edit of a checkpoint, in force and meant for this agent, ever gives `run`. */
export function actionFor(row: ReviewRow, agent: string): ResumeAction {
  const inForce = row.status === "decided" || row.status === "resumed" || row.status === "finished";
  if (!inForce || resumerOf(row) !== agent) return "abort";
  const approved = row.decision?.type === "approve" || row.decision?.type === "edit";
  return approved && traitsOf(row).runsTool ? "run" : "continue";
}

type Essentials = Pick<Continuation, "action" | "message"> & { call: ToolCall | null };

function guidanceFor({ row, payload, now }: StoredReview, record: JsonObject, { action, call, message }: Essentials) {
  const facts = resumeFacts(row.kind, record);
  const plan = planFor(row, now, facts, { action, call, message });
  const prompt = resumePrompt.fill({
    action,
    call: call && serialize({ name: call.name, arguments: verbatim(shownArguments(payload)) }),
    message,
    facts,
    stale: plan.staleness_check.stale_fields,
    ...fitRecord(record, shownPayload(payload)),
  });
  return { plan, prompt };
}

/** Only `tool_call`, also within the plan, and `state` are whole. The rest is for a model, so its secrets are masked. */
export async function continuationOf(review: StoredReview, agent: string, minimal: boolean): Promise<Continuation> {
  const { row, payload } = review;
  const action = actionFor(row, agent);
  const args = unmasked(payload.arguments);
  const call = action === "run" && row.tool !== null && args !== null ? { name: row.tool, arguments: args } : null;
  const mayBeEdited = call !== null && row.version > 1;
  await giveWayFor(review);
  const record = mayBeEdited || !minimal ? parseObject(shownPayload(payload)) : null;
  const changes = mayBeEdited && record ? await changesFromProposal(review, record, shownArguments(payload) ?? "") : [];
  await giveWayFor(review);
  const message = messageFor(row, agent, changes);
  return {
    action,
    tool_call: call,
    handed_to: resumerOf(row) === agent ? null : row.handedTo,
    message,
    guidance: record && !minimal ? guidanceFor(review, record, { action, call, message }) : null,
    state: action !== "abort" || agent === row.agent ? unmasked(payload.state) : null,
  };
}
