import { and, ne, sql } from "drizzle-orm";
import { reviews } from "@/db/schema";
import { repeat } from "@/lib/repeat";
import { processState, runtime } from "@/lib/runtime";
import { announcer } from "./announcer";

const POLL_MS = 1000;

const waiting = () => processState("waiters", () => ({ byReview: new Map<string, Set<() => void>>(), closed: false }));

function wake(id: string): void {
  for (const waiter of waiting().byReview.get(id) ?? []) waiter();
}

/** Call it once a review's leaving `pending` is committed. */
export function announce(id: string): void {
  wake(id);
  announcer().tell(id);
}

/** One query for all waiters. It catches what a notice missed, as behind a pooler that drops them. */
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
export async function startWaking({ listen = true } = {}): Promise<() => Promise<void>> {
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
}

/** Listens from the moment it is called, so that a change during the read that follows is not missed. */
function watch(id: string, ms: number, signal?: AbortSignal) {
  const { byReview } = waiting();
  const waiters = byReview.get(id) ?? new Set();
  let done = () => {};
  const woken = new Promise<void>((resolve) => {
    done = resolve;
  });
  const timer = setTimeout(done, ms);
  signal?.addEventListener("abort", done);
  byReview.set(id, waiters.add(done));
  const stop = () => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", done);
    waiters.delete(done);
    if (waiters.size === 0) byReview.delete(id);
  };
  return { woken, stop };
}

/**
 * Runs `attempt` until it finds the review no longer pending, or the wait is over. It holds no database
 * connection in between, and makes no further attempt for a caller who has hung up.
 */
export async function whilePending<Result extends { row: { id: string; status: string } }>(
  { seconds, signal }: Wait,
  attempt: () => Promise<Result>,
): Promise<Result> {
  const end = Date.now() + seconds * 1000;
  let result = await attempt();
  const keepsWaiting = () => result.row.status === "pending" && !signal?.aborted && !waiting().closed;
  while (keepsWaiting() && Date.now() < end) {
    const { woken, stop } = watch(result.row.id, end - Date.now(), signal);
    try {
      if (await isPending(result.row.id)) await woken;
    } finally {
      stop();
    }
    if (!signal?.aborted) result = await attempt();
  }
  return result;
}

async function isPending(id: string): Promise<boolean> {
  return (await runtime().db.$count(reviews, sql`${reviews.id} = ${id} and ${reviews.status} = 'pending'`)) > 0;
}
