import { setTimeout as sleep } from "node:timers/promises";
import type { Fault } from "./history";
import { pick, type Random } from "./random";
import type { Stack } from "./stack";

/** Every run goes through the first three. The replica is first, since its jobs take longest to be freed. */
export const OUTAGES = [
  "replica killed",
  "PostgreSQL crashed",
  "PgBouncer killed",
  "both replicas killed",
  "replica killed",
  "PostgreSQL crashed",
  "replica killed",
] as const satisfies Fault[];
export const FEWEST_OUTAGES = 3;

type Outage = (typeof OUTAGES)[number];

/** Kills something with SIGKILL, leaves it dead for up to a second, and starts it again. */
export async function cause(outage: Outage, { replicas, database, pooler }: Stack, random: Random): Promise<void> {
  const victims = {
    "replica killed": [pick(random, replicas)],
    "both replicas killed": replicas,
    "PostgreSQL crashed": [database],
    "PgBouncer killed": [pooler],
  }[outage];
  await Promise.all(victims.map((victim) => victim.kill()));
  await sleep(200 + random() * 800);
  await Promise.all(victims.map((victim) => victim.start()));
}
