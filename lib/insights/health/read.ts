import type { Actor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { insightsQuery } from "@/lib/insights/read";
import { atOneMoment } from "@/lib/insights/sums";
import { measureHealth } from "./measure";
import type { Health } from "./types";

/** Measured afresh, so the page does not wait for the next check. */
export async function readHealth(actor: Actor, input: unknown): Promise<Health> {
  authorize(actor, "health.read");
  const { agent } = parseInput(insightsQuery, input);
  return atOneMoment((tx, now) => measureHealth(tx, now, agent));
}
