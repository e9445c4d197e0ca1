import { authorize } from "@/lib/access/permissions";
import type { Actor } from "@/lib/access/types";
import { Refusal } from "@/lib/errors";
import { isHighRisk } from "@/lib/reviews/route";
import { covers, mayOverlap, reachesOf } from "./covered";
import { readPolicy } from "./read";
import type { Placement, Rule } from "./types";

/** A rule that singles out some calls, or asks more of them than one approval. */
const isStrict = ({ effect, when, risk, approvals = 1 }: Rule): boolean =>
  effect === "deny" ||
  (effect === "review" && (when.condition !== undefined || isHighRisk(risk ?? null) || approvals > 1));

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
