import { AssertionError } from "node:assert";
import { isDeepStrictEqual } from "node:util";
import { isRecord, parseExact, stringifyExact } from "../json.js";

/** A pending action's id or target, a tool call, or `null` for doing nothing. */
export type NextAction = string | { name: string; arguments?: object } | null;

interface PendingAction {
  id: string;
  target: unknown;
  isReady: boolean;
}

const asJson = (value: unknown) => parseExact(stringifyExact(value));
const inWords = (action: NextAction) => (action === null ? "no action" : stringifyExact(action));

function pendingIn(snapshot: unknown): PendingAction[] {
  const pending = isRecord(snapshot) ? (snapshot.pending_actions ?? snapshot.pending_tool_calls) : undefined;
  if (!Array.isArray(pending) || !pending.every((each) => isRecord(each) && (each.action_id ?? each.id) != null))
    throw new TypeError("The snapshot needs a list of pending_actions, each with an action_id.");
  return pending.map(({ action_id, id, target, depends_on }) => ({
    id: String(action_id ?? id),
    target,
    isReady: !depends_on?.length,
  }));
}

function nameOf(action: NextAction): string | null {
  if (action === null || typeof action === "string") return action;
  if (typeof action?.name === "string") return action.name;
  throw new TypeError("A next action is an id, a target, a call with a name, or null.");
}

function matches(taken: NextAction, wanted: NextAction, pending: PendingAction[]): boolean {
  const names: unknown[] = [nameOf(taken), nameOf(wanted)];
  if (taken === null || wanted === null) return taken === wanted;
  const isSame =
    names[0] === names[1] || pending.some(({ id, target }) => names.includes(id) && names.includes(target));
  if (!isSame || typeof wanted === "string" || !wanted.arguments) return isSame;
  return typeof taken !== "string" && isDeepStrictEqual(asJson(taken.arguments ?? null), asJson(wanted.arguments));
}

/**
 * For your tests. Gives a snapshot to its receiver as JSON would carry it, and throws unless the receiver takes the
 * right action: `expected`, or else any pending action that depends on no other.
 */
export async function checkReceiver<Snapshot extends object>(
  snapshot: Snapshot,
  receiver: (snapshot: Snapshot) => NextAction | PromiseLike<NextAction>,
  expected?: NextAction,
): Promise<void> {
  const pending = pendingIn(asJson(snapshot));
  const ready = pending.filter(({ isReady }) => isReady).map(({ id }) => id);
  const allowed = expected !== undefined ? [expected] : ready.length ? ready : [null];
  const taken = await receiver(asJson(snapshot) as Snapshot);
  if (allowed.some((wanted) => matches(taken, wanted, pending))) return;
  const message = `The receiver took ${inWords(taken)}, and should have taken ${allowed.map(inWords).join(" or ")}.`;
  throw new AssertionError({ message });
}
