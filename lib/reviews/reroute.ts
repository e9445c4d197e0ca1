import type { Queryable } from "@/db/client";
import { Refusal } from "@/lib/errors";
import type { JsonObject } from "@/lib/json/value";
import { currentPolicy } from "@/lib/policy/current";
import type { Rule } from "@/lib/policy/types";
import { asObject, parseObject } from "./arguments";
import { highestRisk, type Route, routeReview } from "./route";
import { secretsOf } from "./shown";
import type { ReviewRow, StoredReview } from "./stored";

export type Rerouting = Partial<Route & Pick<ReviewRow, "deadline">>;

async function matchAgain(
  db: Queryable,
  review: StoredReview,
  args: JsonObject | null,
  secrets: string[],
  reopened = false,
) {
  const payload = parseObject(review.payload.payload);
  if (args) asObject(payload.get("pending_action")).set("arguments", args);
  return routeReview(await currentPolicy(db), { ...review.row, args, payload, secrets, reopened });
}

/** Of the two matches the stricter holds, so no edit and no reopening can lower a gate. */
function stricter(row: ReviewRow, route: Route): Rerouting {
  return {
    risk: highestRisk(row.risk, route.risk),
    priority: highestRisk(row.priority, route.priority),
    requiresConfirmation: row.requiresConfirmation || route.requiresConfirmation,
    approvalsNeeded: Math.max(row.approvalsNeeded, route.approvalsNeeded),
  };
}

function takeOver({ row, now }: StoredReview, route: Route, rule: Rule | null): Rerouting {
  const timeoutMs = Math.min(row.timeoutMs, route.timeoutMs);
  return {
    routing: { ...route.routing, effect: "review" },
    queue: rule?.queue ?? row.queue,
    onTimeout: route.onTimeout,
    escalateTo: route.escalateTo,
    validForMs: Math.min(row.validForMs, route.validForMs),
    timeoutMs,
    deadline: new Date(Math.min(now.getTime() + timeoutMs, row.deadline.getTime())),
  };
}

/** Edited arguments go through the policy as if the agent had posted them. */
export async function rerouteEdit(
  db: Queryable,
  review: StoredReview,
  args: JsonObject,
  secrets: string[],
): Promise<Rerouting> {
  const { route, rule } = await matchAgain(db, review, args, secrets);
  const { routing } = route;
  if (routing.effect === "deny") {
    throw new Refusal("denied_by_policy", `The rule "${routing.rule}" denies these arguments. ${routing.reason}`);
  }
  // Under the same rule it stays where it is, which may be further up the ladder.
  const { routing: was, escalated } = review.row;
  const isAnotherRule = routing.rule !== was.rule || (routing.version !== was.version && !escalated);
  const takesOver = rule && routing.effect === "review" && isAnotherRule;
  return { ...stricter(review.row, route), ...(takesOver && takeOver(review, route, rule)) };
}

/** What a rule had decided goes, once it is reopened, to the people who would have had it without that rule. */
export async function rerouteReopened(db: Queryable, review: StoredReview): Promise<Rerouting> {
  if (review.row.routing.effect === "review") return {};
  const args = review.payload.arguments ? parseObject(review.payload.arguments) : null;
  const { route, rule } = await matchAgain(db, review, args, await secretsOf(db, review), true);
  return { ...stricter(review.row, route), ...takeOver(review, route, rule) };
}

/** The name of the rule that denies this call under the policy in force, if one does. */
export async function denyingRule(db: Queryable, review: StoredReview): Promise<string | null> {
  if (review.payload.arguments === null) return null;
  const { routing } = (await matchAgain(db, review, parseObject(review.payload.arguments), [])).route;
  return routing.effect === "deny" ? routing.rule : null;
}
