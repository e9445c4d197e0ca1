import { eq, gt, max } from "drizzle-orm";
import { audit, auditSeals, reviews } from "@/db/schema";
import type { Access, Caller } from "@/lib/base/actors";
import { repeat } from "@/lib/base/repeat";
import { processState, runtime } from "@/lib/base/runtime";
import { hold } from "@/lib/credentials/holds";

const POLL_MS = 100;

interface Reader {
  caller: Caller;
  /** Up to this position there is nothing for it. */
  after: number;
  wake: () => void;
}

const waiting = () => processState("feed readers", () => ({ readers: new Set<Reader>(), closed: false }));

/** One query for all readers. An agent is woken only by its own reviews, so idle agents cost nothing in a busy install. */
async function poll(): Promise<void> {
  const readers = [...waiting().readers];
  if (readers.length === 0) return;
  const from = readers.reduce((lowest, { after }) => Math.min(lowest, after), Number.MAX_SAFE_INTEGER);
  const news = await runtime()
    .db.select({ agent: reviews.agent, handedTo: reviews.handedTo, last: max(auditSeals.position).mapWith(Number) })
    .from(auditSeals)
    .innerJoin(audit, eq(audit.id, auditSeals.auditId))
    .leftJoin(reviews, eq(reviews.id, audit.reviewId))
    .where(gt(auditSeals.position, from))
    .groupBy(reviews.agent, reviews.handedTo);

  for (const reader of readers) {
    const { caller, after } = reader;
    for (const { agent, handedTo, last } of news) {
      const concerned = caller.type === "agent" ? caller.name === agent || caller.name === handedTo : agent !== null;
      if (concerned && last > after) reader.wake();
      reader.after = Math.max(reader.after, last);
    }
  }
}

/** Returns the function that stops waking and lets every reader go. */
export function startWakingReaders(): () => Promise<void> {
  const state = waiting();
  state.closed = false;
  const stopPolling = repeat("the poll for the feed", POLL_MS, poll);
  return () => {
    state.closed = true;
    for (const { wake } of state.readers) wake();
    return stopPolling();
  };
}

export const mayWait = (signal?: AbortSignal): boolean => !signal?.aborted && !waiting().closed;

/** Ends when there may be an event for the caller past `after`, their access may have changed, or the time is up. */
export function untilNews(access: Access, after: number, ms: number, signal?: AbortSignal): Promise<void> {
  const { readers } = waiting();
  return new Promise((resolve) => {
    const wake = () => {
      release();
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      readers.delete(reader);
      resolve();
    };
    const release = hold(access, wake);
    const reader = { caller: access.caller, after, wake };
    const timer = setTimeout(wake, ms);
    signal?.addEventListener("abort", wake);
    readers.add(reader);
  });
}
