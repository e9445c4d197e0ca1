import type { Effect, Kind } from "@/db/types";
import { kindsWhere } from "@/lib/payloads/kinds";

const letsThrough = (effect: Effect) => kindsWhere(({ automaticEffect }) => automaticEffect === effect);
const ALL = kindsWhere(() => true);
const KINDS_OF: Record<Effect, Kind[]> = {
  allow: letsThrough("allow"),
  forward: letsThrough("forward"),
  review: ALL,
  deny: ALL,
};

/** The kinds of review that a rule with this effect can catch. */
export const kindsOfEffect = (effect: Effect): Kind[] => KINDS_OF[effect];
