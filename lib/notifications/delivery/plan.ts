// Which deliveries one audit row calls for. Nothing here reads or writes the database.
import type { Standing } from "@/db/types";
import type { Followed } from "@/lib/events/follow";
import { type EnabledChannel, type Filtered, maySee, passesFilter } from "@/lib/notifications/channels/filters";
import type { DeliveryRow, Reason } from "@/lib/notifications/types";
import { isForAttention, isWaiting, type NewDelivery } from "./deliveries";

/** A delivery of the review that is stored, or that an earlier row of this batch has called for. */
export type Known = NewDelivery & Pick<DeliveryRow, "state"> & Partial<Pick<DeliveryRow, "attemptedAt">>;

export type Planned = Pick<NewDelivery, "recipient" | "reason" | "auditId" | "dueAt">;

/** One whole write, as its last row tells it. */
export interface Write extends Followed {
  before: Standing | null;
  firstAuditId: number;
}

export const filtered = ({ review: { agent, kind } }: Followed, { handedTo, queue, priority }: Standing): Filtered => ({
  agent,
  kind,
  handedTo,
  queue,
  priority,
});

export const endsWait = ({ before, after }: Followed): boolean =>
  before?.status === "pending" && after.status !== "pending";

export const renewsWait = ({ before, after }: Followed): boolean =>
  Boolean(before) && before?.status !== "pending" && after.status === "pending";

/** A program that has had one event of a review gets the rest, wherever the review moves. */
export function planForProgram(channel: EnabledChannel, event: Followed, own: Known[]): Planned[] {
  const review = filtered(event, event.after);
  const follows = passesFilter(channel, review) || (own.length > 0 && maySee(channel, review));
  if (!follows || !channel.driver.events?.types.includes(event.action)) return [];
  // It cannot go before those ahead of it, so it is not due before them either.
  return [{ recipient: null, reason: "changed", auditId: event.auditId, dueAt: own.findLast(isWaiting)?.dueAt }];
}

export function attentionReason(channel: EnabledChannel, write: Write): Reason | null {
  const { before, after, action } = write;
  if (after.status !== "pending" || !passesFilter(channel, filtered(write, after))) return null;
  if (!before) return "arrived";
  if (before.status !== "pending") return "reopened";
  if (action === "review.escalated") return "escalated";
  if (before.queue !== after.queue) return "moved";
  // A draft or an edit has raised its priority to one that this channel is for, or that more of its readers are.
  const mayReachMore = channel.driver.recipients !== undefined && before.priority !== after.priority;
  return mayReachMore || !passesFilter(channel, filtered(write, before)) ? "arrived" : null;
}

/** Who may have heard that the review needs a person, and has not heard since that it has ended. */
export function toldIn(own: Known[]): (string | null)[] {
  const told = new Set<string | null>();
  for (const { reason, recipient, state, attemptedAt } of own) {
    // An attempt may have arrived though its reply did not.
    if (isForAttention(reason) && attemptedAt && state !== "gathered") told.add(recipient);
    if (reason === "ended" && state === "delivered") told.delete(recipient);
  }
  return [...told];
}

/** A person hears of an arrival once, by whichever channel. */
export const hasHeard = (person: string | null, history: Known[]): boolean =>
  person !== null &&
  history.some(({ recipient, state }) => recipient === person && state !== "failed" && state !== "dropped");

/** All that a message's wording and buttons depend on. What the agent does with a decision is not shown. */
const shown = ({ status, version, queue, approvals }: Standing): string =>
  [status === "resumed" || status === "finished" ? "decided" : status, version, queue, approvals].join();

/**
 * Updates a channel's message for the changes that need nobody's attention, such as an edit or a first approval, and
 * for those whose notice may go into a digest or to other channels.
 */
export function planUpdate({ driver }: EnabledChannel, { before, after, auditId }: Write, own: Known[]): Planned[] {
  const hasMessage = own.some(({ state }) => state !== "gathered");
  const isOutdated = driver.updatesMessages && hasMessage && before && shown(before) !== shown(after);
  return isOutdated ? [{ recipient: null, reason: "changed", auditId }] : [];
}
