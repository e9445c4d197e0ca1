import { authorize } from "@/lib/access/permissions";
import type { UserActor } from "@/lib/access/types";
import { listReachableAgents } from "@/lib/agents/reachable";
import { parseStored } from "@/lib/json/parse";
import { valueAt } from "@/lib/json/pointer";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import { contentOf } from "@/lib/payloads/content";
import { refuseIfPurged } from "@/lib/retention/refusal";
import { runtime } from "@/lib/runtime";
import { FOR_DECIDER } from "@/lib/secrets/for-decider";
import { maskTextForDecider } from "@/lib/secrets/mask";
import { maskSchema } from "@/lib/secrets/mask-schema";
import { findTool } from "@/lib/tools/find";
import { maskedChanges, parseObject, proposalOf } from "./arguments";
import { deciderView } from "./decider-view";
import { inspectReview } from "./inspection";
import { loadReview, type StoredReview } from "./stored";
import type { Change, ReviewBody, ToolCall } from "./types";

function changesFromProposal(
  { row, payload }: StoredReview,
  shownPayload: JsonObject,
  call: ToolCall | null,
): Change[] {
  if (call === null || row.version === 1) return [];
  return maskedChanges(
    { whole: proposalOf(parseObject(payload.payload)), masked: proposalOf(shownPayload) },
    { whole: parseObject(payload.arguments), masked: parseObject(call.arguments) },
  );
}

export async function readBody(user: UserActor, id: string): Promise<ReviewBody> {
  authorize(user, "review.read");
  const { db } = runtime();
  const review = await loadReview(db, user, id);
  const { row, payload } = review;
  refuseIfPurged(row);
  const { payload: shownText, ...view } = await deciderView(db, review);
  const shown = parseObject(shownText);
  const registered = row.tool === null ? null : (await findTool(db, row.agent, row.tool)).tool;
  const schema = registered?.inputSchema
    ? maskSchema(parseStored(registered.inputSchema), FOR_DECIDER).value
    : payload.inputSchema && valueAt(shown, ["pending_action", "input_schema"]);
  const takesReceiver = row.kind !== "snapshot" && row.allowedDecisions.includes("requeue");
  return {
    version: row.version,
    ...view,
    changes: changesFromProposal(review, shown, view.tool_call),
    tool_description: registered?.description ? maskTextForDecider(registered.description) : null,
    input_schema: schema ? stringifyJson(schema) : null,
    inspection: await inspectReview(db, review),
    content: contentOf(row.kind, shown),
    agents: takesReceiver ? await listReachableAgents(db) : [],
  };
}
