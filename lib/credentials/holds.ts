import type { Access, Caller } from "@/lib/base/actors";
import { bound } from "@/lib/base/bounds";
import { Refusal } from "@/lib/base/errors";
import { repeat } from "@/lib/base/repeat";
import { processState } from "@/lib/base/runtime";
import { findCallers } from "./find-holder";

const POLL_MS = 300;

/** By credential, the waits that it holds open: how each is woken, and what its caller could reach when it began. */
const holds = () => processState("holds", () => new Map<string, Map<() => void, string>>());

/** Differs when a caller's role or queues do. */
export const reachOf = (caller: Caller): string =>
  caller.type === "user" ? [caller.role, caller.queues, caller.leads].join(";") : "";

/** Calls `wake` if the credential ends, or its user's role or queues change. Returns the function that lets go. */
export function hold({ credential, caller }: Access, wake: () => void): () => void {
  const all = holds();
  const own = all.get(credential) ?? new Map();
  if (own.size >= bound("waits")) {
    throw new Refusal("too_many_waits", `This credential may hold ${bound("waits")} waits open at once.`, {
      retryAfterSeconds: 1,
    });
  }
  all.set(credential, own.set(wake, reachOf(caller)));
  return () => {
    if (own.delete(wake) && own.size === 0) all.delete(credential);
  };
}

async function poll(): Promise<void> {
  const credentials = [...holds().keys()];
  if (credentials.length === 0) return;
  const callers = await findCallers(credentials);
  for (const credential of credentials) {
    const caller = callers.get(credential);
    const reach = caller && reachOf(caller);
    for (const [wake, was] of holds().get(credential) ?? []) if (was !== reach) wake();
  }
}

/** Asks about all held credentials in one query. No notice could tell of a key that simply runs out. Returns the stop. */
export const startWatchingHolds = (): (() => Promise<void>) => repeat("the poll for held credentials", POLL_MS, poll);
