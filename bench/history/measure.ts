import { administer } from "@/test/create-database";
import { createInstall, type Install } from "@/test/server";
import { byTurns, medianMs, rate, type Work } from "../measure";
import { type Figure, round } from "../report";
import { openStage, type Stage } from "../stage";
import { measureAuditMemory } from "./audit-memory";
import { growHistory } from "./grow";
import { openersOf } from "./pages";

/** Ten times the rows may take this much more memory, and still count as flat. */
const FLAT = 1.25;

async function pageTimes(small: Install, large: Install): Promise<Figure[]> {
  const servers = [await small.serve(), await large.serve()] as const;
  const [smallPages, largePages] = [await openersOf(small, servers[0].url), await openersOf(large, servers[1].url)];
  const figures: Figure[] = [];
  for (const [name, open] of largePages) {
    const pages = { value: open, base: smallPages.get(name) as Work };
    await byTurns(pages, (page) => medianMs(page, 15), 1);
    const { value, base } = await byTurns(pages, (page) => medianMs(page, 5));
    figures.push({
      measure: `${name}, at 1,000,000 reviews`,
      result: `${round(value)} ms, which is ${round(value / base)} times the ${round(base)} ms at 10,000`,
      goal: "2 times or less",
      met: value <= 2 * base,
    });
  }
  for (const server of servers) await server.stop();
  return figures;
}

async function auditMemory(tenth: Install, whole: Install): Promise<Figure[]> {
  const [less, more] = [await measureAuditMemory(tenth), await measureAuditMemory(whole)];
  return Object.entries(more.peakMb).map(([name, value]) => {
    const base = less.peakMb[name] ?? Number.NaN;
    return {
      measure: `\`${name}\`: peak memory`,
      result: `${round(value)} MB for ${round(more.rows)} rows, and ${round(base)} MB for ${round(less.rows)}`,
      goal: "Flat",
      met: value <= FLAT * base,
    };
  });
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
    await stages.full.server.stop();
    await stages.empty.close();
  }
}

export async function* measureHistory(): AsyncIterable<Figure> {
  const installs: Install[] = [];
  async function grow(reviews: number): Promise<Install> {
    const install = await createInstall();
    installs.push(install);
    console.error(`Writing a history of ${round(reviews)} reviews`);
    await growHistory(install, reviews);
    return install;
  }
  try {
    const [small, medium, large] = [await grow(10_000), await grow(100_000), await grow(1_000_000)];
    console.error("Measuring");
    // Or the writing of all that to disk would be timed too.
    await administer("checkpoint");
    yield* await pageTimes(small, large);
    yield await writeRate(large);
    yield* await auditMemory(medium, large);
  } finally {
    for (const install of installs) await install.remove();
  }
}
