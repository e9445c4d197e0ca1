import { bound } from "@/lib/base/bounds";
import { processState } from "@/lib/base/runtime";
import { processorMs } from "./time-limit";

/** Ordinary checks end well within this. They cost nothing, and are never cut short. */
export const FREE_MS = 50;
/** Of the process's time, for one payer's slow checks. */
const SHARE = 0.1;
/** How many checks that run to the time limit a payer may have in a row. */
const BURST = 4;

const CLOCKS = { now: () => performance.now(), processorMs };

/** For each payer, the moment by which its share will have paid for the time that it has used. */
const paidBy = () => processState("tools.paid", () => new Map<string, number>());

/**
 * Gives schema work its time limit: the full one, or only the free time if the payer is over its share.
 * The time limit bounds one check, and this bounds many.
 */
export function withinShare<Result>(payer: string, work: (limitMs: number) => Result, clocks = CLOCKS): Result {
  const now = clocks.now();
  for (const [other, moment] of paidBy()) if (moment <= now) paidBy().delete(other);
  const paid = paidBy().get(payer) ?? now;
  if (paid - now > (BURST * bound("schemaMs")) / SHARE) return work(FREE_MS);
  const start = clocks.processorMs();
  try {
    return work(bound("schemaMs"));
  } finally {
    const used = clocks.processorMs() - start - FREE_MS;
    if (used > 0) paidBy().set(payer, paid + used / SHARE);
  }
}
