import { DEFAULT_QUEUE } from "@/lib/base/actors";
import { digest } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import { stringifyJson } from "@/lib/base/json/stringify";
import type { JsonObject } from "@/lib/base/json/value";
import { runtime } from "@/lib/base/runtime";
import type { Reading } from "@/lib/payloads/kinds/reading";
import { currentPolicy } from "@/lib/policy/current";
import { parseObject } from "@/lib/reviews/core/arguments";
import { haltRefusal } from "@/lib/reviews/core/halts";
import { callOf, registeredTool } from "@/lib/reviews/core/reroute";
import { askedBy, highestRisk, isHighRisk, type Route, routeReview, toolRiskOf } from "@/lib/reviews/core/route";
import type { Halt, ReplayKeys } from "@/lib/reviews/store/circumstances";
import { type ReadReview, readStored, type StoredReview } from "@/lib/reviews/store/read-review";
import { unmasked } from "@/lib/reviews/store/secrets";
import type { Asked, JsonText } from "@/lib/reviews/types";

/** The agent is part of each key, so that a look-up names nothing else and no index but the right one can serve it. */
export function replayKeys(agent: string, { envelope }: Reading, header?: string): ReplayKeys {
  const keyOf = (...parts: string[]) => digest(JSON.stringify([agent, ...parts]));
  const { checkpointId, sessionId, dedupeKey } = envelope;
  const ownKey = checkpointId !== null && sessionId !== null ? keyOf("checkpoint", sessionId, checkpointId) : null;
  const idempotencyKey = header ? keyOf("header", header) : ownKey;
  // A stable key says which posts are the same. Matching by a dedupe key as well would leave that key unrecorded.
  return { idempotencyKey, dedupeKey: idempotencyKey || dedupeKey === null ? null : keyOf(dedupeKey) };
}

/** What the policy asks of one post that it does not ask of the other, if anything. */
function whatIsStricter(now: Route, first: Route): string | null {
  const strictness = ({ routing }: Route) => ["allow", "review", "deny"].indexOf(routing.effect);
  if (isHighRisk(now.risk) && highestRisk(now.risk, first.risk) !== first.risk) return "a lower risk";
  if (now.requiresConfirmation && !first.requiresConfirmation) return "no need to confirm it";
  if (now.requiresPasskey && !first.requiresPasskey) return "no need for a passkey";
  const isTighter =
    strictness(now) > strictness(first) ||
    now.approvalsNeeded > first.approvalsNeeded ||
    now.validForMs < first.validForMs ||
    (now.queue !== first.queue && now.queue !== DEFAULT_QUEUE);
  return isTighter ? "fields for which the policy asks less" : null;
}

/** How the first post of a call differs, if its review is looser than the one that the replay would get by itself. */
async function whatIsLooser({ row, payload, now }: StoredReview, reading: Reading): Promise<string | null> {
  const { envelope, action } = reading;
  if (!action || (row.status !== "pending" && row.status !== "decided")) return null;
  if (stringifyJson(reading.payload) === unmasked(payload.payload)) return null;
  if (row.decision?.grant && envelope.sessionId !== row.sessionId) return "a grant for another session";
  if (envelope.requestedBy !== null && envelope.requestedBy !== row.requestedBy) return "another requested_by";
  // A resume is held only against the facts that the first post named.
  const known = new Set(row.baseline?.preconditions.map(([name]) => name));
  if (action.preconditions.some(([name]) => !known.has(name))) return "fewer preconditions";
  if (action.toolVersion !== null && row.baseline?.toolVersion === undefined) return "no tool_version";
  // Both meet the policy and the registry of today, so that a change to either never fails an honest retry.
  const { db } = runtime();
  const [policy, registered] = [await currentPolicy(db), await registeredTool(db, row)];
  const route = (asked: Asked, posted: JsonObject, schema: JsonText | null) => {
    const call = callOf(action.arguments, registered, schema);
    return routeReview(policy, { ...row, asked, call, payload: posted, secrets: [], now }).route;
  };
  const asked = askedBy(envelope, toolRiskOf(row.asked), policy);
  return whatIsStricter(
    route(asked, reading.payload, action.inputSchema === null ? null : stringifyJson(action.inputSchema)),
    route(row.asked, parseObject(unmasked(payload.payload)), payload.inputSchema),
  );
}

/**
 * The review that was first posted under its key. Other content under the same key is refused, and so is a call that
 * would gain by inheriting that review. `halt` is what stops the task or session that the replay names.
 */
export async function findReplayed(keys: ReplayKeys, reading: Reading, halt: Halt | null): Promise<ReadReview | null> {
  const by = keys.idempotencyKey ? "idempotencyKey" : "dedupeKey";
  const key = keys[by];
  const first = key && (await readStored(runtime().db, by, key));
  if (!first) return null;
  const { row } = first;
  const mismatch = (what: string) =>
    new Refusal("idempotency_mismatch", `Review #${row.number} was posted under this key with ${what}.`);
  if (row.kind !== reading.kind || row.contentDigest !== reading.contentDigest) {
    throw mismatch(reading.action ? "another tool or other arguments" : "other content");
  }
  const { taskId, sessionId } = reading.envelope;
  if (halt && reading.action && (taskId !== row.taskId || sessionId !== row.sessionId))
    throw haltRefusal(halt, halt.id);
  const looser = await whatIsLooser(first, reading);
  if (looser) throw mismatch(`${looser}. Withdraw it, or use another key`);
  return first;
}
