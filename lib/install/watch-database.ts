import { setTimeout as sleep } from "node:timers/promises";
import { openSql } from "@/db/sql";
import { processState, runtime } from "@/lib/base/runtime";

const PROBE_MS = 500;
const PATIENCE_MS = 5000;
const TICK_MS = 250;

const watch = () => processState("database watch", () => ({ away: false }));

/** What the watch last saw. It costs no query. */
export const databaseIsAway = (): boolean => watch().away;

/** Patience is counted in ticks, so that a stall of this process is not taken for the database's silence. */
function outcomeOf(query: PromiseLike<unknown>): Promise<"answered" | "failed" | "silent"> {
  return new Promise((resolve) => {
    let ticks = PATIENCE_MS / TICK_MS;
    const timer = setInterval(() => --ticks === 0 && end("silent"), TICK_MS).unref();
    function end(outcome: "answered" | "failed" | "silent"): void {
      clearInterval(timer);
      resolve(outcome);
    }
    query.then(
      () => end("answered"),
      () => end("failed"),
    );
  });
}

/**
 * Asks the database twice a second whether it is there, on a connection of its own so that a busy pool is not taken
 * for an outage. While it is not, queries fail at once instead of waiting. Returns the stop.
 */
export function startWatchingDatabase(): () => Promise<void> {
  const { databaseUrl, db, sockets, log } = runtime();
  const state = watch();
  let stopped = false;
  let rest = new AbortController();

  // Within the patience, so that there is time left for the next host.
  const open = () => openSql(databaseUrl, { connectTimeoutMs: 3000, onClose: () => rest.abort() });
  let probe = open();

  async function isThere(): Promise<boolean> {
    const outcome = await outcomeOf(probe`select 1`);
    if (outcome === "answered" || stopped) return outcome === "answered";
    await probe.end({ timeout: 0 });
    probe = open();
    if (outcome === "silent" || db.$client.connectionCount() === 0) return false;
    // This one connection may have been ended, or refused for want of room, while the pool's are well.
    return (await outcomeOf(db.$client`select 1`)) === "answered";
  }

  async function run(): Promise<void> {
    while (!stopped) {
      const there = await isThere();
      if (stopped) return;
      if (there && state.away) log.info("database.back");
      if (!there && !state.away) log.error("database.away");
      state.away = !there;
      if (there) sockets.allow();
      else sockets.cut();
      rest = new AbortController();
      await sleep(PROBE_MS, null, { signal: rest.signal }).catch(() => {});
    }
  }
  const running = run();

  return async () => {
    stopped = true;
    rest.abort();
    await probe.end({ timeout: 0 });
    await running;
  };
}
