import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { authorize } from "@/lib/base/permissions";
import { covers, mayOverlap, reachesOf } from "@/lib/policy/covered";
import { readPolicy } from "@/lib/policy/read";
import type { Placement, Rule } from "@/lib/policy/types";
import { isHighRisk } from "@/lib/reviews/core/route";

/** A rule that singles out some calls, or asks more of them than one approval. */
const isStrict = ({ effect, when, risk, approvals = 1, confirm_with }: Rule): boolean =>
  effect === "deny" ||
  (effect === "review" &&
    (when.condition !== undefined || isHighRisk(risk ?? null) || approvals > 1 || confirm_with !== undefined));

/** Where the draft's rule at `index` belongs: as early as it can be, behind every strict rule that may meet the same calls. */
export async function placeRule(actor: Actor, draft: string, index: number): Promise<Placement> {
  authorize(actor, "install.configure");
  const all = reachesOf(readPolicy(draft).document);
  const rule = all.find((_, at) => at === index);
  if (!rule) throw new Refusal("invalid_request", "The draft has no such rule.");
  const others = all.filter((other) => other !== rule);
  const rivals = others.filter((other) => other.effect !== "allow" && mayOverlap(other, rule));

  const strict = rivals.findLast(isStrict);
  if (!strict) return { index: 0, behind: [] };
  const ahead = rivals.slice(0, rivals.indexOf(strict) + 1);
  const cover = ahead.find((other) => covers(other, rule));
  if (cover) return { covered_by: cover.name, strict: isStrict(cover) ? cover.name : strict.name };
  return { index: others.indexOf(strict) + 1, behind: ahead.map(({ name }) => name) };
}
