import { and, eq, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { deliveries } from "@/db/schema";
import type { Followed, Follower } from "@/lib/events/follow";
import { type EnabledChannel, enabledChannels } from "@/lib/notifications/channels/filters";
import type { Audience } from "@/lib/notifications/driver";
import { queueNames } from "@/lib/policy/check";
import { loadVersion } from "@/lib/policy/versions";
import { addDeliveries, closeWaiting, ENDED_FIRST, isWaiting, REOPENED_FIRST, WAITING } from "./deliveries";
import * as plan from "./plan";

/** When a wait ends or begins again, what was still to be told of it is dropped. */
const TURNS = [
  [plan.endsWait, ENDED_FIRST],
  [plan.renewsWait, REOPENED_FIRST],
] as const;

export const recipientsOf = async (tx: Transaction, { driver }: EnabledChannel, audience: Audience) =>
  driver.recipients ? [...new Set(await driver.recipients(tx, audience))] : [null];

type FindRecipients = (channel: EnabledChannel, audience: Audience) => Promise<(string | null)[]>;

/** A burst of arrivals asks the same question many times. */
function askingOnce(tx: Transaction): FindRecipients {
  const answers = new Map<string, (string | null)[]>();
  return async (channel, audience) => {
    const key = [channel.id, audience.reason, audience.review.queue, audience.review.priority].join();
    if (!answers.has(key)) answers.set(key, await recipientsOf(tx, channel, audience));
    return answers.get(key) ?? [];
  };
}

async function planForPeople(channel: EnabledChannel, write: plan.Write, history: plan.Known[], find: FindRecipients) {
  const own = history.filter(({ channelId }) => channelId === channel.id);
  const told = plan.endsWait(write) ? plan.toldIn(own) : [];
  const reason = told.length ? "ended" : plan.attentionReason(channel, write);
  // An escalation for want of people may follow the step that made the review wait.
  const auditId = reason === "arrived" || reason === "reopened" ? write.firstAuditId : write.auditId;
  const notices = (reason ? await find(channel, { reason, review: write.after }) : [])
    .filter((recipient) => reason !== "arrived" || !plan.hasHeard(recipient, history))
    .filter((recipient) => reason !== "ended" || told.includes(recipient))
    .flatMap((recipient): plan.Planned[] => (reason ? [{ recipient, reason, auditId }] : []));
  return reason === "ended" ? notices : [...notices, ...plan.planUpdate(channel, write, own)];
}

/** A rename has changed the channels' filters and the reviews already, so rows from just before it take the new name. */
async function followRenames(tx: Transaction, events: Followed[]): Promise<void> {
  const moved = events.filter(({ after, review }) => after.queue !== review.queue);
  const queues = moved.length ? queueNames((await loadVersion(tx)).document) : [];
  for (const { before, after, review } of moved.filter(({ after }) => !queues.includes(after.queue))) {
    if (before?.queue === after.queue) before.queue = review.queue;
    after.queue = review.queue;
  }
}

/** Brings the stored deliveries of these reviews up to date, and reads them by review, oldest first. */
async function readHistories(tx: Transaction, events: Followed[], forPeople: boolean) {
  // This comes first: once it holds their locks, no attempt can begin that the history would not show.
  for (const [turns, closure] of forPeople ? TURNS : []) {
    const reviewIds = events.filter(turns).map(({ review }) => review.id);
    if (reviewIds.length) await closeWaiting(tx, { reviewIds }, closure);
  }
  // An urgent notice would otherwise wait behind its own review's earlier ones.
  for (const { review, after } of events.filter(({ before, after }) => before && before.priority !== after.priority)) {
    await tx
      .update(deliveries)
      .set({ priority: after.priority })
      .where(and(eq(deliveries.reviewId, review.id), WAITING));
  }
  const ids = new Set(events.map(({ review }) => review.id));
  const histories = new Map<string | null, plan.Known[]>(Array.from(ids, (id) => [id, []]));
  const { channelId, recipient, reason, reviewId, auditId, state, attemptedAt, dueAt } = deliveries;
  const rows = await tx
    .select({ channelId, recipient, reason, reviewId, auditId, state, attemptedAt, dueAt })
    .from(deliveries)
    .where(sql`${reviewId} = any(${`{${[...ids].join()}}`}::uuid[])`)
    .orderBy(deliveries.number);
  for (const row of rows) histories.get(row.reviewId)?.push(row);
  return histories;
}

async function queueNotices(tx: Transaction, channels: EnabledChannel[], events: Followed[]): Promise<void> {
  await followRenames(tx, events);
  const histories = await readHistories(
    tx,
    events,
    channels.some(({ driver }) => !driver.events),
  );
  const find = askingOnce(tx);
  const firstRows = new Map<string, number>();
  const added: plan.Known[] = [];

  for (const event of events) {
    const { review, before, after } = event;
    const history = histories.get(review.id) ?? [];
    const firstAuditId = firstRows.get(review.id) ?? event.auditId;
    if (before === undefined) firstRows.set(review.id, firstAuditId);
    else firstRows.delete(review.id);

    const closure = TURNS.find(([turns]) => turns(event))?.[1];
    for (const each of closure ? history : [])
      if (isWaiting(each) && each.reason !== "changed") Object.assign(each, closure);

    const made: plan.Known[] = [];
    // A new channel is not told of what happened before it.
    for (const channel of channels.filter(({ createdAt }) => createdAt <= event.at)) {
      const own = history.filter(({ channelId }) => channelId === channel.id);
      const planned = channel.driver.events
        ? plan.planForProgram(channel, event, own)
        : before === undefined
          ? []
          : await planForPeople(channel, { ...event, before, firstAuditId }, history, find);
      for (const each of planned)
        made.push({ ...each, channelId: channel.id, reviewId: review.id, priority: after.priority, state: "queued" });
    }
    history.push(...made);
    added.push(...made);
  }
  await addDeliveries(tx, added);
}

/** Turns the audit rows of reviews into deliveries. */
export const notificationFollower: Follower = {
  name: "notifications",
  async follow(tx, read) {
    const channels = await enabledChannels(tx);
    if (channels.length) await queueNotices(tx, channels, await read());
  },
};
