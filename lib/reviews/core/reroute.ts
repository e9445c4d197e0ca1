import type { Queryable } from "@/db/client";
import { Refusal } from "@/lib/base/errors";
import type { JsonObject } from "@/lib/base/json/value";
import { currentPolicy } from "@/lib/policy/current";
import type { Match } from "@/lib/policy/match";
import { type Call, callWith } from "@/lib/policy/subject";
import type { ReviewRow, StoredReview } from "@/lib/reviews/store/read-review";
import { unmasked } from "@/lib/reviews/store/secrets";
import type { JsonText } from "@/lib/reviews/types";
import { findTool } from "@/lib/tools/find";
import type { StoredTool } from "@/lib/tools/types";
import { inspectArguments } from "@/lib/tools/validation/inspect-arguments";
import { parseObject, schemasOf } from "./arguments";
import { giveWayFor } from "./give-way-for";
import { secretsOf } from "./masked-copies";
import { highestRisk, namesQueue, type Route, routeReview } from "./route";

export type Rerouting = Partial<Route & Pick<ReviewRow, "deadline">>;

export const callOf = (args: JsonObject, tool: StoredTool | null, posted: JsonText | null): Call =>
  callWith(inspectArguments(args, schemasOf(tool?.inputSchema, posted)), tool);

export const registeredTool = async (db: Queryable, { agent, tool }: ReviewRow): Promise<StoredTool | null> =>
  tool === null ? null : (await findTool(db, agent, tool)).tool;

/** How the policy in force routes a stored review with these arguments. */
export async function matchAgain(
  db: Queryable,
  review: StoredReview,
  args: JsonObject | null,
  secrets: string[],
  reopened = false,
) {
  const { row, payload: stored } = review;
  const [registered, policy] = [await registeredTool(db, row), await currentPolicy(db)];
  await giveWayFor(review);
  const call = args && callOf(args, registered, stored.inputSchema);
  await giveWayFor(review);
  const payload = parseObject(unmasked(stored.payload));
  // A rule that had no room for the call goes on standing aside, so that it shields no edit from the rules after it.
  const reached = new Map(row.routing.limits?.map(({ rule, reason }) => [rule, reason]));
  return routeReview(policy, { ...row, call, payload, secrets, reopened, reached, now: review.now });
}

/** Of the two matches the stricter holds, so no edit and no reopening can lower a gate. */
function stricter(row: ReviewRow, route: Route): Rerouting {
  return {
    risk: highestRisk(row.risk, route.risk),
    priority: highestRisk(row.priority, route.priority),
    requiresConfirmation: row.requiresConfirmation || route.requiresConfirmation,
    requiresPasskey: row.requiresPasskey || route.requiresPasskey,
    approvalsNeeded: Math.max(row.approvalsNeeded, route.approvalsNeeded),
  };
}

function takeOver({ row, now }: StoredReview, route: Route, match: Match): Rerouting {
  const timeoutMs = Math.min(row.timeoutMs, route.timeoutMs);
  return {
    routing: { ...route.routing, effect: "review" },
    queue: namesQueue(match) ? route.queue : row.queue,
    queued: true,
    onTimeout: route.onTimeout,
    escalateTo: route.escalateTo,
    validForMs: Math.min(row.validForMs, route.validForMs),
    timeoutMs,
    deadline: new Date(Math.min(now.getTime() + timeoutMs, row.deadline.getTime())),
  };
}

function requireNotDenied({ decidedBy, candidates }: Match, reason: string): void {
  if (decidedBy?.effect === "deny") {
    throw new Refusal("denied_by_policy", `The rule "${decidedBy.name}" denies these arguments. ${reason}`);
  }
  const blind = candidates.find(({ rule }) => rule.effect === "deny")?.rule;
  if (!blind) return;
  const advice = `Give its condition, ${blind.when.condition}, the arguments that it reads, in the types that it expects.`;
  throw new Refusal("denied_by_policy", `The deny rule "${blind.name}" cannot judge these arguments. ${advice}`);
}

const namesIn = ({ candidates }: Match) => JSON.stringify(candidates.map(({ rule }) => rule.name));

/** Edited arguments go through the policy as if the agent had posted them. */
export async function rerouteEdit(
  db: Queryable,
  review: StoredReview,
  args: JsonObject,
  secrets: string[],
): Promise<Rerouting> {
  const { route, match } = await matchAgain(db, review, args, secrets);
  const { routing } = route;
  requireNotDenied(match, routing.reason);
  const { routing: was, escalated } = review.row;
  await giveWayFor(review);
  const before = await matchAgain(db, review, parseObject(unmasked(review.payload.arguments)), secrets);
  // Under the same rules it stays where it is, which may be further up the ladder.
  const hasOtherRules =
    routing.rule !== was.rule ||
    namesIn(match) !== namesIn(before.match) ||
    (routing.version !== was.version && !escalated);
  const takesOver = routing.rule !== null && routing.effect === "review" && hasOtherRules;
  return {
    ...stricter(review.row, route),
    // The page names the rules that cannot judge the arguments as they now stand.
    ...((was.unchecked || routing.unchecked) && { routing: { ...routing, effect: "review" } }),
    ...(takesOver && takeOver(review, route, match)),
  };
}

/** What a rule had decided goes, once it is reopened, to the people who would have had it without that rule. */
export async function rerouteReopened(db: Queryable, review: StoredReview): Promise<Rerouting> {
  if (review.row.routing.effect === "review") return { queued: true };
  const args = unmasked(review.payload.arguments) ? parseObject(unmasked(review.payload.arguments)) : null;
  const { route, match } = await matchAgain(db, review, args, await secretsOf(db, review), true);
  return { ...stricter(review.row, route), ...takeOver(review, route, match) };
}
