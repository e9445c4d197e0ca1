import { readFileSync } from "node:fs";

export type Work = () => Promise<unknown>;

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

export async function timeMs(work: Work): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of `work`, done alone again and again. */
export async function medianMs(work: Work, times: number): Promise<number> {
  const samples: number[] = [];
  while (samples.length < times) samples.push(await timeMs(work));
  return median(samples);
}

/** Does `work` while `more` says so, in this many loops at once. */
export async function concurrently(loops: number, more: () => boolean, work: Work): Promise<void> {
  const loop = async () => {
    while (more()) await work();
  };
  await Promise.all(Array.from({ length: loops }, loop));
}

/** How many times a second `work` completes at 32 concurrent. */
export async function rate(work: Work, seconds: number): Promise<number> {
  const end = performance.now() + seconds * 1000;
  let done = 0;
  const counted = () => work().then(() => done++);
  const ms = await timeMs(() => concurrently(32, () => performance.now() < end, counted));
  return (done / ms) * 1000;
}

/** Measures the contenders by turns, so that a drift in the machine's speed touches all alike. Gives each one's median. */
export async function byTurns<Name extends string, Contender>(
  contenders: Record<Name, Contender>,
  measure: (contender: Contender) => Promise<number>,
  rounds = 5,
): Promise<Record<Name, number>> {
  const all = Object.entries<Contender>(contenders).map(([name, each]) => ({ name, each, results: [] as number[] }));
  for (let round = 0; round < rounds; round++) for (const { each, results } of all) results.push(await measure(each));
  return Object.fromEntries(all.map(({ name, results }) => [name, median(results)])) as Record<Name, number>;
}

/** A process's resident memory now, and the most that it has had. Linux only. */
export function memoryMb(pid: number | undefined): { now: number; peak: number } {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const read = (field: string) => (Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) * 1024) / 1e6;
  return { now: read("VmRSS"), peak: read("VmHWM") };
}
