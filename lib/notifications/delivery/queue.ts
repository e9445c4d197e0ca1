import { and, desc, eq, inArray } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { audit, deliveries } from "@/db/schema";
import type { ReviewEvent } from "@/lib/audit/types";
import { enabledChannels, isRouted, maySee, type RoutedChannel } from "@/lib/notifications/channels/routes";
import type { Audience } from "@/lib/notifications/driver";
import type { DeliveryRow, Reason } from "@/lib/notifications/types";
import type { Moved } from "@/lib/reviews/core/follow-up";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import { addDeliveries, closeWaiting, isForAttention, type NewDelivery } from "./deliveries";

type Action = ReviewEvent["action"];

/** A delivery whose cause is still a place among the transaction's events. */
type Planned = Pick<NewDelivery, "channelId" | "recipient" | "reason"> & { event: number };

export const recipientsOf = async (tx: Transaction, { driver }: RoutedChannel, audience: Audience) =>
  driver.recipients ? [...new Set(await driver.recipients(tx, audience))] : [null];

/** The ids of the review's latest audit rows with these actions, oldest first. */
export async function latestAuditIds(tx: Transaction, review: ReviewRow, actions: Action[], count: number) {
  const rows = await tx
    .select({ id: audit.id })
    .from(audit)
    .where(and(eq(audit.reviewId, review.id), inArray(audit.action, actions)))
    .orderBy(desc(audit.id))
    .limit(count);
  return rows.map(({ id }) => id).reverse();
}

function attentionReason(channel: RoutedChannel, { before, after, events }: Moved): Reason | null {
  if (after.status !== "pending" || !isRouted(channel, after)) return null;
  if (!before) return "arrived";
  if (before.status !== "pending") return "reopened";
  if (events.some(({ action }) => action === "review.escalated")) return "escalated";
  if (before.queue !== after.queue) return "moved";
  // A draft or an edit has raised its priority to one that this channel is for, or that more of its readers are.
  const mayReachMore = channel.driver.recipients !== undefined && before.priority !== after.priority;
  return mayReachMore || !isRouted(channel, before) ? "arrived" : null;
}

/** Who may have heard that the review needs a person, and has not heard since that it has ended. */
function toldIn(history: DeliveryRow[]): (string | null)[] {
  const told = new Set<string | null>();
  for (const { reason, recipient, state, attemptedAt } of history) {
    if (isForAttention(reason) && attemptedAt && state !== "gathered") told.add(recipient);
    if (reason === "ended" && state === "delivered") told.delete(recipient);
  }
  return [...told];
}

async function planForPeople(tx: Transaction, channel: RoutedChannel, moved: Moved, history: DeliveryRow[]) {
  const { before, after: review, events } = moved;
  const own = history.filter(({ channelId }) => channelId === channel.id);
  const ended = before?.status === "pending" && review.status !== "pending";
  const told = ended ? toldIn(own) : [];
  const reason = told.length ? "ended" : attentionReason(channel, moved);
  if (!reason) return [];
  const recipients = await recipientsOf(tx, channel, { reason, review, told: told.filter((one) => one !== null) });
  // An escalation for want of people may follow the step that made the review wait.
  const event = reason === "arrived" || reason === "reopened" ? 0 : events.length - 1;
  // A person hears of an arrival once, by whichever channel.
  const hasHeard = (person: string | null) =>
    person !== null &&
    history.some((each) => each.recipient === person && each.state !== "failed" && each.state !== "dropped");
  return recipients
    .filter((recipient) => reason !== "arrived" || !hasHeard(recipient))
    .filter((recipient) => !ended || told.includes(recipient))
    .map((recipient): Planned => ({ channelId: channel.id, recipient, reason, event }));
}

function planForProgram(channel: RoutedChannel, { after, events }: Moved, history: DeliveryRow[]): Planned[] {
  const { wants } = channel.driver;
  const follows = isRouted(channel, after) || (history.length > 0 && maySee(channel, after));
  if (wants === "attention" || !follows) return [];
  return events.flatMap(({ action }, event) =>
    wants.includes(action) ? [{ channelId: channel.id, recipient: null, reason: "changed", event }] : [],
  );
}

/** False where no channel could have a notice: people hear only of a wait, and a program only of what it asked for. */
export function mayNeedNotices(channels: RoutedChannel[], { before, after, events }: Moved): boolean {
  if (before?.status === "pending" || after.status === "pending") return channels.length > 0;
  return channels.some((channel) => {
    const { wants } = channel.driver;
    return wants !== "attention" && maySee(channel, after) && events.some(({ action }) => wants.includes(action));
  });
}

/** Stores the deliveries that a transition calls for. The transaction holds the review's lock. */
export async function queueNotices(tx: Transaction, moved: Moved): Promise<void> {
  const channels = await enabledChannels(tx);
  if (!mayNeedNotices(channels, moved)) return;
  const { before, after, events } = moved;
  const reviewId = after.id;

  // This comes first: once it holds their locks, no worker can begin an attempt that the history would not show.
  if (before && (before.status === "pending") !== (after.status === "pending")) {
    const detail = after.status === "pending" ? "The review was reopened first." : "The review ended first.";
    await closeWaiting(tx, { reviewId }, { state: "dropped", detail });
  }
  const history = before
    ? await tx.select().from(deliveries).where(eq(deliveries.reviewId, reviewId)).orderBy(deliveries.number)
    : [];

  const planned: Planned[] = [];
  for (const channel of channels) {
    const own = history.filter(({ channelId }) => channelId === channel.id);
    const forPeople = channel.driver.wants === "attention";
    planned.push(
      ...(forPeople ? await planForPeople(tx, channel, moved, history) : planForProgram(channel, moved, own)),
    );
  }
  if (!planned.length) return;
  const actions = events.map(({ action }) => action);
  const auditIds = await latestAuditIds(tx, after, actions, events.length);
  await addDeliveries(
    tx,
    planned.map(({ event, ...delivery }) => ({ ...delivery, reviewId, auditId: auditIds[event] ?? null })),
  );
}
