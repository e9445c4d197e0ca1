import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";

/** Work on less text than this is over before anyone notices. */
const LARGE = 50_000;
const LONG_SLICE_MS = 25;
/** Long enough for a small request to make all of its round trips to the database. */
const LONGEST_PAUSE_MS = 250;

/** One queue for the process, although the launcher and Next each load this file. */
const shared = globalThis as { holdshortLargeWork?: Promise<void> };

async function pauseAfterWork(): Promise<void> {
  const start = performance.now();
  await nextTurn();
  const busyMs = performance.now() - start;
  if (busyMs > LONG_SLICE_MS) await sleep(Math.min(busyMs, LONGEST_PAUSE_MS));
}

export const isLarge = (length: number): boolean => length >= LARGE;

/**
 * Await this just before computing on text of this length. Work on large text takes turns, with a pause after each long
 * stretch, so a small request waits for one stretch at most, however many large ones are under way.
 */
export async function giveWay(length: number): Promise<void> {
  if (!isLarge(length)) return;
  const turn = shared.holdshortLargeWork ?? Promise.resolve();
  shared.holdshortLargeWork = turn.then(pauseAfterWork);
  await turn;
}

/** Does work in two passes, of which the first returns the second, and gives way before each. */
export async function inTurns<Result>(length: number, firstPass: () => () => Result): Promise<Result> {
  await giveWay(length);
  const secondPass = firstPass();
  await giveWay(length);
  return secondPass();
}
