import { and, ne, sql } from "drizzle-orm";
import { itemsWith, runBatched } from "@/db/batch";
import { reviews } from "@/db/schema";
import type { Access, Caller } from "@/lib/base/actors";
import { repeat } from "@/lib/base/repeat";
import { processState, runtime } from "@/lib/base/runtime";
import { hold } from "@/lib/credentials/holds";
import { recheck } from "@/lib/credentials/recheck";
import { announcer } from "./announcer";

const POLL_MS = 1000;

const IF_PENDING = `select ordinality from ${itemsWith("id uuid")}
  where (select status from reviews where id = item.id) = 'pending'`;

const waiting = () => processState("waiters", () => ({ byReview: new Map<string, Set<() => void>>(), closed: false }));

function wake(id: string): void {
  for (const waiter of waiting().byReview.get(id) ?? []) waiter();
}

/** Call it once a review's leaving `pending` is committed. */
export function announce(id: string): void {
  wake(id);
  announcer().tell(id);
}

/** One query for all waiters. It catches what NOTIFY missed, as behind a pooler that drops it. */
async function poll(): Promise<void> {
  const ids = [...waiting().byReview.keys()];
  if (ids.length === 0) return;
  const ended = await runtime()
    .db.select({ id: reviews.id })
    .from(reviews)
    .where(and(sql`${reviews.id} = any(${`{${ids.join(",")}}`}::uuid[])`, ne(reviews.status, "pending")));
  for (const { id } of ended) wake(id);
}

/** Returns the function that stops waking and lets every waiter go. */
export async function startWaking({ listen = !runtime().pooled } = {}): Promise<() => Promise<void>> {
  const state = waiting();
  state.closed = false;
  const listener = listen ? await announcer().listen(wake) : null;
  const stopPolling = repeat("the poll for waiters", POLL_MS, poll);
  return async () => {
    state.closed = true;
    for (const id of state.byReview.keys()) wake(id);
    await stopPolling();
    // The connection is about to close in any case.
    await listener?.unlisten().catch(() => {});
  };
}

export interface Wait {
  seconds: number;
  /** Aborted when the caller hangs up. */
  signal?: AbortSignal;
  /** The wait lasts only as long as this does. */
  access?: Access;
}

/** Ends when the review may have left `pending`, the caller's access may have changed, or the time is up. */
async function untilWoken(id: string, ms: number, signal?: AbortSignal, access?: Access): Promise<void> {
  const { byReview } = waiting();
  let done = () => {};
  const woken = new Promise<void>((resolve) => {
    done = resolve;
  });
  const release = access && hold(access, done);
  const waiters = byReview.get(id) ?? new Set();
  const timer = setTimeout(done, ms);
  signal?.addEventListener("abort", done);
  byReview.set(id, waiters.add(done));
  try {
    // It listens before it reads, so that a change since the last attempt is not missed.
    if (await runBatched(runtime().db, IF_PENDING, { id })) await woken;
  } finally {
    release?.();
    clearTimeout(timer);
    signal?.removeEventListener("abort", done);
    waiters.delete(done);
    if (waiters.size === 0) byReview.delete(id);
  }
}

/**
 * Runs `attempt` until it finds the review no longer pending, or the wait is over. In between it holds neither a
 * database connection nor the review. Each further attempt is given the caller as they are by then, and none is made
 * for a caller who has hung up or whose credential has ended.
 */
export async function whilePending<Result extends { row: { id: string; status: string } }>(
  { seconds, signal, access }: Wait,
  attempt: (caller?: Caller) => Promise<Result>,
): Promise<Result> {
  const end = Date.now() + seconds * 1000;
  const resultOrId = (result: Result) =>
    result.row.status === "pending" && !signal?.aborted && !waiting().closed && Date.now() < end
      ? result.row.id
      : result;
  let next = await attempt().then(resultOrId);
  while (typeof next === "string") {
    await untilWoken(next, end - Date.now(), signal, access);
    access &&= await recheck(access);
    if (signal?.aborted) throw new Error("The caller has hung up.");
    next = await attempt(access?.caller).then(resultOrId);
  }
  return next;
}
