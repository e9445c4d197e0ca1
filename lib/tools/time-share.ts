import { bound } from "@/lib/access/bounds";
import { Refusal } from "@/lib/errors";
import { processState } from "@/lib/runtime";

/** Ordinary checks end well within this, and cost nothing. */
const FREE_MS = 20;
/** Of the process's time, for one agent's slow checks. */
const SHARE = 0.1;
/** How many checks that run to the time limit an agent may have in a row. */
const BURST = 4;

/** For each agent, the moment by which its share will have paid for the time that it has used. */
const paidBy = () => processState("tools.paid", () => new Map<string, number>());

/** Runs an agent's schema work, unless it is over its share. The time limit bounds one check, and this bounds many. */
export function withinShare<Result>(agent: string, work: () => Result, clock = () => performance.now()): Result {
  const start = clock();
  const paid = Math.max(start, paidBy().get(agent) ?? 0);
  const overMs = paid - start - (BURST * bound("schemaMs")) / SHARE;
  if (overMs > 0) {
    const message = "This agent's schemas have taken too long to check. Simplify their patterns and references.";
    throw new Refusal("schemas_too_slow", message, { retryAfterSeconds: Math.ceil(overMs / 1000) });
  }
  try {
    return work();
  } finally {
    const used = clock() - start - FREE_MS;
    if (used > 0) paidBy().set(agent, paid + used / SHARE);
  }
}
