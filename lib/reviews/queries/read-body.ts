import { listReachableAgents } from "@/lib/agents/reachable";
import type { UserActor } from "@/lib/base/actors";
import { parseStored } from "@/lib/base/json/parse";
import { valueAt } from "@/lib/base/json/pointer";
import { stringifyJson } from "@/lib/base/json/stringify";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { findEvidence } from "@/lib/evidence/find";
import { FOR_DECIDER } from "@/lib/masking/for-decider";
import { maskTextForDecider } from "@/lib/masking/mask";
import { maskSchema } from "@/lib/masking/mask-schema";
import { contentOf } from "@/lib/payloads/content";
import { traitsOf } from "@/lib/payloads/kinds";
import { parseObject } from "@/lib/reviews/core/arguments";
import { changesFromProposal } from "@/lib/reviews/core/changes";
import { deciderView } from "@/lib/reviews/core/decider-view";
import { giveWayFor, lengthOf } from "@/lib/reviews/core/give-way-for";
import { guidanceFor } from "@/lib/reviews/core/guidance";
import { inspectReview } from "@/lib/reviews/core/inspection";
import { refuseIfPurged } from "@/lib/reviews/core/purged";
import { grantOffer } from "@/lib/reviews/decide/give-grant";
import { loadReview } from "@/lib/reviews/store/read-review";
import type { ReviewBody } from "@/lib/reviews/types";
import { findTool } from "@/lib/tools/find";
import { effectsOf } from "./effects";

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
  const takesReceiver = !traitsOf(row).handsOnState && row.allowedDecisions.includes("requeue");
  const content = contentOf(row.kind, shown);
  await giveWayFor(review);
  const call = view.tool_call && { tool: view.tool_call.name, arguments: parseObject(view.tool_call.arguments) };
  const evidence = await findEvidence(lengthOf(review), content, call);
  const effects = call ? await effectsOf(call.arguments) : [];
  const offer = row.status === "pending" ? await grantOffer(db, user, review) : "";
  await giveWayFor(review);
  return {
    version: row.version,
    ...view,
    changes,
    tool_description: registered?.description ? maskTextForDecider(registered.description) : null,
    input_schema: schema ? stringifyJson(schema) : null,
    inspection,
    content,
    evidence,
    effects,
    grant_offer: typeof offer === "string" ? null : offer,
    guidance: await guidanceFor(db, row.routing),
    agents: takesReceiver ? await listReachableAgents(db) : [],
  };
}
