import { setTimeout as sleep } from "node:timers/promises";
import type { Cast } from "./cast";
import { clientFor } from "./client";
import { newCycle, playCycle } from "./cycle";
import { cause, FEWEST_OUTAGES, OUTAGES } from "./faults";
import type { History } from "./history";
import { PLANTS, type Plant } from "./plants";
import { randomFor } from "./random";
import type { Stack } from "./stack";

const AT_ONCE = 24;
/** On average, this many cycles end between one outage and the next. */
const LONGEST_CALM = 100;

/** Plays cycles while outages come and go, until there have been enough of both. Everything is up again at the end. */
export async function drive(
  stack: Stack,
  cast: Cast,
  history: History,
  stopping: AbortSignal,
  plants: Plant[] = [],
): Promise<void> {
  const { seed, wanted, cycles } = history;
  let [ended, outages, broken] = [0, 0, false];
  const goesOn = () => !stopping.aborted && !broken && (cycles.length < wanted || outages < FEWEST_OUTAGES);

  async function play(): Promise<void> {
    while (goesOn()) {
      const random = randomFor(seed, `cycle ${cycles.length}`);
      const cycle = newCycle(cycles.length, random);
      cycles.push(cycle);
      const post = clientFor(stack.url, history, randomFor(seed, `network ${cycle.key}`), stopping);
      await playCycle(cycle, cast, post, random).catch((error) => cycle.surprises.push(error.message));
      if (++ended % 500 === 0) console.error(`${ended} cycles, ${outages} outages`);
      // A stack that no longer takes posts would hold up each of the remaining cycles in turn.
      broken ||= !cycle.reviewId;
    }
  }

  async function disturb(): Promise<void> {
    const random = randomFor(seed, "outages");
    while (goesOn()) {
      for (const outage of OUTAGES) {
        const due = ended + Math.min(LONGEST_CALM, wanted / 10) * (0.5 + random());
        while (ended < due && goesOn()) await sleep(10);
        if (!goesOn()) return;
        if (outages === 0) for (const plant of plants) await PLANTS[plant](stack.database);
        await cause(outage, stack, random);
        history.faults[outage]++;
        outages++;
      }
    }
  }

  const playing = Promise.all(Array.from({ length: AT_ONCE }, play));
  try {
    await disturb();
  } catch (error) {
    broken = true;
    throw error;
  } finally {
    await playing;
  }
}
