import type { Role } from "@/lib/base/actors";
import type { Past } from "@/server/demo/past/types";
import { QUIET_TASKS, ROUTINES } from "./routines";

const SEED = 20_871;
const DAYS = 30;
const [MINUTE, HOUR] = [60_000, 3_600_000];
const [OPENS, CLOSES] = [8, 18];

/** Lehmer's generator, from 0 to 1. */
function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

function peopleFor(chance: number): Role[] {
  if (chance < 0.66) return ["operator", "manager", "admin"];
  return chance < 0.9 ? ["manager", "operator", "admin"] : ["admin", "manager", "operator"];
}

/** A month in a sample office that keeps this machine's hours. All of it is over by `now`. */
export function planHistory(now: Date): Past {
  const random = seeded(SEED);
  const past: Past = { scenes: [], tasks: [] };
  const midnights = Array.from(
    { length: DAYS + 1 },
    (_, index) => new Date(now.getFullYear(), now.getMonth(), now.getDate() - DAYS + index),
  );
  /** Most are seen within minutes, and now and then one is overlooked. */
  const delay = (n: number) =>
    n % 14 === 0 ? (1.2 + 1.9 * ((n / 14) % 3)) * HOUR : 0.7 * MINUTE * 70 ** ((random() + random()) / 2);

  for (const { agent, perDay, late, scene } of ROUTINES) {
    let [n, owed] = [0, 0];
    for (const [index, midnight] of midnights.entries()) {
      owed += perDay(DAYS - index, midnight.getDay() % 6 === 0) * (0.7 + 0.6 * random());
      const hours = Array.from({ length: Math.floor(owed) }, () =>
        random() < late ? CLOSES + (24 - CLOSES) * random() : OPENS + (CLOSES - OPENS) * random(),
      ).sort((a, b) => a - b);
      owed %= 1;

      for (const hour of hours) {
        const at = Math.round(midnight.getTime() + hour * HOUR);
        const usually = (hour < CLOSES ? at : midnight.getTime() + (24 + OPENS) * HOUR) + delay(n + 1);
        // Somebody has just cleared the queue.
        const seenAt = Math.round(Math.min(usually, now.getTime() - (10 + 20 * random()) * MINUTE));
        const { task, decision = { type: "approve" }, outcome = "succeeded", payload } = scene(n++, new Date(at));
        const endedAt = seenAt + (outcome === "unknown" ? HOUR : 0) + 5 * MINUTE;
        if (seenAt <= at || endedAt >= now.getTime()) continue;
        past.scenes.push({ agent, payload, at, seenAt, people: peopleFor(random()), decision, outcome });
        if (task) past.tasks.push({ agent, ...task, at: endedAt });
      }
    }
  }

  for (const [agent, perDay] of Object.entries(QUIET_TASKS)) {
    for (let n = DAYS * perDay; n > 0; n--) {
      const at = Math.round(now.getTime() - ((n - random() / 2) * 24 * HOUR) / perDay);
      past.tasks.push({ agent, taskId: `task-${9000 - n}`, status: random() < 0.03 ? "failed" : "succeeded", at });
    }
  }
  past.scenes.sort((a, b) => a.at - b.at);
  return past;
}
