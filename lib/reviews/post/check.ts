import type { Caller } from "@/lib/base/actors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { STOPPED_RUN } from "@/lib/base/system-actors";
import { readPayloadInTurns } from "@/lib/payloads/read-payload";
import { decisionByPolicy } from "@/lib/reviews/core/by-policy";
import type { Checked } from "@/lib/reviews/types";
import { authorizeSubmission, circumstancesOf, prepareReview } from "./create";
import { findReplayed, replayKeys } from "./replay";
import { routeWithinLimits } from "./store-new";

/** Takes a post's steps in a post's order, up to the write, and so meets the same refusals. It uses up no number. */
async function check(caller: Caller, agent: string, body: Uint8Array, idempotencyKey?: string): Promise<Checked> {
  const reading = await readPayloadInTurns(body);
  const keys = replayKeys(agent, reading, idempotencyKey);
  const circumstances = await circumstancesOf(agent, reading);
  const first = await findReplayed(keys, reading, circumstances.halt);
  if (first) {
    const { degraded, warnings, id, number, status } = first.row;
    return { degraded, warnings, replay_of: { id, number, status } };
  }
  const prepared = await prepareReview(caller, agent, body, reading, keys, { ...circumstances, number: 0 });
  const review = await routeWithinLimits(runtime().db, prepared);
  const { degraded, warnings, routing } = review.row;
  if (prepared.isStopped && reading.action) return { degraded, warnings, denied_by: STOPPED_RUN.name };
  if (!decisionByPolicy(review, review.forwardTo)) return { degraded, warnings };
  const { rule, effect } = routing;
  return { degraded, warnings, ...(effect === "deny" && rule ? { denied_by: rule } : { passed_by: { rule, effect } }) };
}

/** Says what `createReview` would meet, and stores nothing. A check leaves no trace, so it never tells an agent what would pass unseen. */
export async function checkReview(agent: Caller, body: Uint8Array, idempotencyKey?: string): Promise<Checked> {
  authorize(agent, "review.create");
  return { ...(await check(agent, agent.name, body, idempotencyKey)), passed_by: undefined };
}

export async function checkSubmission(user: Caller, agent: string, body: Uint8Array): Promise<Checked> {
  await authorizeSubmission(user, agent);
  return check(user, agent, body);
}
