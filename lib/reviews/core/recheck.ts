// A review keeps the route that it got when it arrived. But nothing is released against the policy in force.

import type { Queryable } from "@/db/client";
import { Refusal } from "@/lib/base/errors";
import { currentPolicy } from "@/lib/policy/current";
import type { StoredReview } from "@/lib/reviews/store/read-review";
import { unmasked } from "@/lib/reviews/store/secrets";
import type { Routing } from "@/lib/reviews/types";
import { parseObject } from "./arguments";
import { policyActor } from "./by-policy";
import { decisionTransition } from "./decision-transition";
import { secretsOf } from "./masked-copies";
import { matchAgain } from "./reroute";
import type { Transition } from "./transition";

async function routingNow(db: Queryable, review: StoredReview): Promise<Routing> {
  const args = review.payload.arguments === null ? null : parseObject(unmasked(review.payload.arguments));
  return (await matchAgain(db, review, args, await secretsOf(db, review))).route.routing;
}

/** Ends a review, pending or approved, as the deny rule in `routing` would have ended it on arrival. */
export function denial(review: StoredReview, routing: Routing): Transition {
  const denied = { ...review, row: { ...review.row, routing } };
  const rejection = decisionTransition(policyActor(routing), denied, { type: "reject" });
  return { ...rejection, set: { ...rejection.set, routing } };
}

/** Takes the place of an approval that a deny rule forbids. */
export async function rejectIfDenied(db: Queryable, review: StoredReview): Promise<Transition | null> {
  if (!(await currentPolicy(db)).rules.some(({ effect }) => effect === "deny")) return null;
  const routing = await routingNow(db, review);
  if (routing.effect !== "deny") return null;
  const message = `The rule "${routing.rule}" now denies this, so review #${review.row.number} has been rejected.`;
  return { ...denial(review, routing), thenRefuse: new Refusal("denied_by_policy", message) };
}

/** What the policy in force says of an approved review. Null if it cannot say anything else than when the review arrived. */
export async function recheckApproved(db: Queryable, review: StoredReview): Promise<Routing | null> {
  const { decision, routing, version } = review.row;
  if (decision?.type !== "approve" && decision?.type !== "edit") return null;
  const policy = await currentPolicy(db);
  if (version === 1 && routing.version === policy.version && !policy.readsTime) return null;
  return routingNow(db, review);
}
