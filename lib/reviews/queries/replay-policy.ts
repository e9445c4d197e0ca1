import type { Policy } from "@/lib/policy/compile";
import { addUsage, type Charge, UNUSED, withinLimits } from "@/lib/policy/limits";
import { type Routable, routeReview } from "@/lib/reviews/core/route";

interface Taken {
  at: number;
  amount: string;
  number: number;
}

/** Routes past reviews, oldest first, as if this policy had been in force for all of them. Its limits start unused. */
export function replayUnder(policy: Policy) {
  const ledger = new Map<string, Taken[]>();
  /** By counter and window, the charges that are still inside it, and their sum. */
  const windows = new Map<string, { from: number; to: number; total: string }>();

  return async (review: Routable, number: number) => {
    const at = review.now.getTime();
    const keyOf = (rule: string, { counter }: Charge) => JSON.stringify([review.agent, rule, counter]);

    function usageOf(rule: string, charge: Charge) {
      const key = keyOf(rule, charge);
      const taken = ledger.get(key) ?? [];
      const window = windows.get(key + charge.windowMs) ?? { from: 0, to: 0, total: "0" };
      windows.set(key + charge.windowMs, window);
      const add = (total: string) => addUsage({ ...UNUSED, total: window.total }, { ...UNUSED, total }).total;
      for (; window.to < taken.length; window.to++) window.total = add(taken[window.to]?.amount ?? "0");
      for (; (taken[window.from]?.at ?? at) <= at - charge.windowMs; window.from++)
        window.total = add(`-${taken[window.from]?.amount}`);
      const latest = taken.slice(Math.max(window.from, taken.length - 3)).map((each) => each.number);
      return { total: window.total, calls: window.to - window.from, latest };
    }

    const routed = await withinLimits((reached) => routeReview(policy, { ...review, reached }), usageOf);
    const { decidedBy, charges } = routed.match;
    for (const [key, { amount }] of new Map(charges.map((charge) => [keyOf(decidedBy?.name ?? "", charge), charge]))) {
      if (!ledger.get(key)?.push({ at, amount, number })) ledger.set(key, [{ at, amount, number }]);
    }
    return routed;
  };
}
