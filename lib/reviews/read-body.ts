import { authorize } from "@/lib/access/permissions";
import type { UserActor } from "@/lib/access/types";
import { listReachableAgents } from "@/lib/agents/reachable";
import { parseStored } from "@/lib/json/parse";
import { valueAt } from "@/lib/json/pointer";
import { stringifyJson } from "@/lib/json/stringify";
import { contentOf } from "@/lib/payloads/content";
import { refuseIfPurged } from "@/lib/retention/refusal";
import { runtime } from "@/lib/runtime";
import { FOR_DECIDER } from "@/lib/secrets/for-decider";
import { maskTextForDecider } from "@/lib/secrets/mask";
import { maskSchema } from "@/lib/secrets/mask-schema";
import { findTool } from "@/lib/tools/find";
import { parseObject } from "./arguments";
import { changesFromProposal } from "./changes";
import { deciderView } from "./decider-view";
import { giveWayFor } from "./give-way-for";
import { inspectReview } from "./inspection";
import { loadReview } from "./stored";
import type { ReviewBody } from "./types";

export async function readBody(user: UserActor, id: string): Promise<ReviewBody> {
  authorize(user, "review.read");
  const { db } = runtime();
  const review = await loadReview(db, user, id);
  const { row, payload } = review;
  refuseIfPurged(row);
  const { payload: shownText, ...view } = await deciderView(db, review);
  await giveWayFor(review);
  const shown = parseObject(shownText);
  const changes = view.tool_call ? await changesFromProposal(review, shown, view.tool_call.arguments) : [];
  const inspection = await inspectReview(db, review);
  const registered = row.tool === null ? null : (await findTool(db, row.agent, row.tool)).tool;
  await giveWayFor(review);
  const schema = registered?.inputSchema
    ? maskSchema(parseStored(registered.inputSchema), FOR_DECIDER, { isRegistered: true }).value
    : payload.inputSchema && valueAt(shown, ["pending_action", "input_schema"]);
  const takesReceiver = row.kind !== "snapshot" && row.allowedDecisions.includes("requeue");
  return {
    version: row.version,
    ...view,
    changes,
    tool_description: registered?.description ? maskTextForDecider(registered.description) : null,
    input_schema: schema ? stringifyJson(schema) : null,
    inspection,
    content: contentOf(row.kind, shown),
    agents: takesReceiver ? await listReachableAgents(db) : [],
  };
}
