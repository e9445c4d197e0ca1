import type { Caller } from "@/lib/base/actors";
import { processState } from "@/lib/base/runtime";

/** How long a replica may go on with a credential before it looks again. Revoking must hold within a second. */
const TRUSTED_MS = 250;
/** Longer than a transaction takes from its audit row to its commit. */
const DOUBT_MS = 1000;

const known = () =>
  processState("known callers", () => ({
    byHash: new Map<string, { caller: Caller; askedAt: number }>(),
    doubtedUntil: -Infinity,
  }));

/** The caller that `lookUp` gave a moment ago, or gives now. Only credentials that exist are kept, which bounds the map. */
export async function knownCaller(hash: string, lookUp: () => Promise<Caller | null>): Promise<Caller | null> {
  const state = known();
  const now = performance.now();
  const kept = state.byHash.get(hash);
  if (kept && kept.askedAt > state.doubtedUntil && now - kept.askedAt < TRUSTED_MS) return kept.caller;
  const caller = await lookUp();
  if (caller) state.byHash.set(hash, { caller, askedAt: now });
  else state.byHash.delete(hash);
  return caller;
}

/** Call it while making a change that may bear on a credential, so that it holds in this process at once. */
export function doubtCallers(): void {
  known().doubtedUntil = performance.now() + DOUBT_MS;
}
