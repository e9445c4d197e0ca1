import { createInstall, type Install } from "@/test/server";
import { byTurns, rate } from "../measure";
import { type Figure, round } from "../report";
import { openStage, type Stage } from "../stage";
import { measureAuditMemory } from "./audit-memory";
import { growHistory } from "./grow";
import { measurePages } from "./pages";

const [SMALL, MEDIUM, LARGE] = [10_000, 100_000, 1_000_000];
/** Ten times the rows may take this much more memory, and still count as flat. */
const FLAT = 1.25;

async function withHistory<Result>(reviews: number, use: (install: Install) => Promise<Result>): Promise<Result> {
  const install = await createInstall();
  try {
    await growHistory(install, reviews);
    return await use(install);
  } finally {
    await install.remove();
  }
}

async function pageTimes(install: Install): Promise<Record<string, number>> {
  const server = await install.serve();
  return measurePages(install, server.url).finally(() => server.stop());
}

async function writeRate(install: Install): Promise<Figure> {
  const stages = { full: await openStage({ install }), empty: await openStage() };
  try {
    // The outcome is included, because it is what puts a review into the indexes of the history.
    const work = (stage: Stage) => () => stage.cycle(undefined, { outcome: true });
    await byTurns(stages, (stage) => rate(work(stage), 8), 1);
    const { full, empty } = await byTurns(stages, (stage) => rate(work(stage), 4));
    return {
      measure: "Post, decide, resume and outcome: cycles a second at 1,000,000 reviews",
      result: `${round(full)}, which is ${round(full / empty)} times the ${round(empty)} of an empty database`,
      goal: "0.8 times or more",
      met: full >= 0.8 * empty,
    };
  } finally {
    await stages.empty.close();
  }
}

const compare = (large: Record<string, number>, small: Record<string, number>) =>
  Object.entries(large).map(([name, value]) => ({ name, value, base: small[name] ?? Number.NaN }));

export async function measureHistory(): Promise<Figure[]> {
  const smallPages = await withHistory(SMALL, pageTimes);
  const tenth = await withHistory(MEDIUM, measureAuditMemory);
  return withHistory(LARGE, async (install) => {
    const pages = compare(await pageTimes(install), smallPages).map(({ name, value, base }) => ({
      measure: `${name}, at 1,000,000 reviews`,
      result: `${round(value)} ms, which is ${round(value / base)} times the ${round(base)} ms at 10,000`,
      goal: "2 times or less",
      met: value <= 2 * base,
    }));
    const { rows, peakMb } = await measureAuditMemory(install);
    const memory = compare(peakMb, tenth.peakMb).map(({ name, value, base }) => ({
      measure: `\`${name}\`: peak memory`,
      result: `${round(value)} MB for ${round(rows)} rows, and ${round(base)} MB for ${round(tenth.rows)}`,
      goal: "Flat",
      met: value <= FLAT * base,
    }));
    return [...pages, ...memory, await writeRate(install)];
  });
}
