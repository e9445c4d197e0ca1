import type { Access, Caller } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { processState } from "@/lib/base/runtime";
import { findCallers } from "./find-holder";
import { recordRefusal } from "./record-refusal";

interface Round {
  credentials: Set<string>;
  callers: Promise<Map<string, Caller>>;
}

const rounds = () =>
  processState("recheck", (): { next?: Round; last: Promise<unknown> } => ({ last: Promise.resolve() }));

/** The round that has not asked the database yet. It starts when the one before it ends. */
function nextRound(): Round {
  const state = rounds();
  if (state.next) return state.next;
  const credentials = new Set<string>();
  const callers = state.last.then(async () => {
    state.next = undefined;
    const found = await findCallers(credentials);
    for (const credential of credentials) if (!found.has(credential)) await recordRefusal(credential);
    return found;
  });
  state.last = callers.catch(() => {});
  state.next = { credentials, callers };
  return state.next;
}

/**
 * The caller as they are now, or a refusal. The query starts after the call, so it sees every revocation that was
 * committed before. All who ask at about the same time share it.
 */
export async function recheck({ credential }: Access): Promise<Access> {
  const round = nextRound();
  round.credentials.add(credential);
  const caller = (await round.callers).get(credential);
  if (!caller) throw new Refusal("unauthenticated", "This key or token is no longer valid.");
  return { credential, caller };
}
