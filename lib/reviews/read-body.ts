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
import { maskText } from "@/lib/secrets/mask";
import { maskSchema } from "@/lib/secrets/mask-schema";
import { findTool } from "@/lib/tools/find";
import { maskedChanges, parseObject, proposalOf } from "./arguments";
import { presentListed } from "./present";
import { loadReview, type StoredReview } from "./stored";
import type { Change, ReviewBody } from "./types";

function changesFromProposal({ row, payload }: StoredReview, shownPayload: JsonObject): Change[] {
  if (payload.arguments === null || row.version === 1) return [];
  return maskedChanges(
    { whole: proposalOf(parseObject(payload.payload)), masked: proposalOf(shownPayload) },
    { whole: parseObject(payload.arguments), masked: parseObject(payload.maskedArguments ?? payload.arguments) },
  );
}

export async function readBody(user: UserActor, id: string): Promise<ReviewBody> {
  authorize(user, "review.read");
  const { db } = runtime();
  const review = await loadReview(db, user, id);
  const { row, payload } = review;
  refuseIfPurged(row);
  const shown = parseObject(payload.maskedPayload ?? payload.payload);
  const registered = row.tool === null ? null : (await findTool(db, row.agent, row.tool)).tool;
  const schema = registered?.inputSchema
    ? maskSchema(parseStored(registered.inputSchema)).value
    : payload.inputSchema && valueAt(shown, ["pending_action", "input_schema"]);
  const takesReceiver = row.kind !== "snapshot" && row.allowedDecisions.includes("requeue");
  return {
    version: row.version,
    tool_call: presentListed(user, row, payload).tool_call,
    changes: changesFromProposal(review, shown),
    tool_description: registered?.description ? maskText(registered.description) : null,
    input_schema: schema ? stringifyJson(schema) : null,
    content: contentOf(row.kind, shown),
    agents: takesReceiver ? await listReachableAgents(db) : [],
  };
}
