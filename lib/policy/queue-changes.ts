import { and, arrayContains, eq, isNull, sql } from "drizzle-orm";
import type { Queryable, Transaction } from "@/db/client";
import { channels, PENDING, reviews, users } from "@/db/schema";
import type { Rename } from "@/lib/audit/actions/policy";
import { plural } from "@/lib/base/text";
import type { Fault } from "./check";
import type { QueueChanges } from "./renames";
import type { PolicyDocument } from "./types";

async function channelsOf(db: Queryable, queue: string) {
  const { id, name, queues, deletedAt } = channels;
  const rows = await db.select({ id, name, queues }).from(channels).where(isNull(deletedAt)).orderBy(name);
  return rows.filter((channel) => channel.queues.includes(queue));
}

async function usesOf(db: Queryable, queue: string) {
  const names = (await channelsOf(db, queue)).map(({ name }) => `"${name}"`);
  return {
    waiting: await db.$count(reviews, and(PENDING, eq(reviews.queue, queue))),
    listening: names.length ? `the ${names.length === 1 ? "channel" : "channels"} ${names.join(", ")}` : null,
    byGroups: (await db.$count(users, arrayContains(users.groupQueues, [queue]))) > 0,
  };
}

/** What a policy does to the reviews and the channels of each queue that it renames or removes. */
export async function describeQueueChanges(db: Queryable, changes: QueueChanges, { queues }: PolicyDocument) {
  const notes: Fault[] = [];
  for (const { from, to } of changes.renamed) {
    const { waiting, listening, byGroups } = await usesOf(db, from);
    const sentences = [
      `This renames the queue ${from} to ${to}, which keeps its ${plural(waiting, "waiting review")} and its history`,
      listening && `The new name also goes into ${listening}`,
      byGroups && "Change the name in HOLDSHORT_OIDC_GROUPS too, or its members lose the queue when they next sign in",
    ];
    const path = ["queues", queues.findIndex(({ name }) => name === to), "name"];
    notes.push({ path, detail: sentences.filter(Boolean).join(". ") });
  }
  for (const queue of changes.removed) {
    const { waiting, listening } = await usesOf(db, queue);
    if (waiting === 0 && !listening) continue;
    const sentences = [
      `This removes the queue ${queue}`,
      waiting
        ? `Its ${plural(waiting, "waiting review")} will go to the next queue on the rule's ladder, or else to managers`
        : "No review is waiting in it",
      listening ? `Nothing more will come from it to ${listening}` : "No channel names it",
      `To rename it instead, give the new queue \`renamed_from: ${queue}\``,
    ];
    notes.push({ path: ["queues"], detail: sentences.join(". ") });
  }
  return notes;
}

/** Puts a queue's new name wherever the old one is stored, apart from the audit history. */
export async function renameQueue(tx: Transaction, { from, to }: Rename): Promise<void> {
  for (const { id, queues } of await channelsOf(tx, from)) {
    const renamed = new Set(queues.map((queue) => (queue === from ? to : queue)));
    await tx
      .update(channels)
      .set({ queues: [...renamed] })
      .where(eq(channels.id, id));
  }
  await tx
    .update(users)
    .set({ groupQueues: sql`array_replace(group_queues, ${from}, ${to})` })
    .where(arrayContains(users.groupQueues, [from]));
  // The history goes first, so that the open reviews are locked only for the last moments of the transaction.
  for (const stage of [sql`status = 'finished'`, sql`status <> 'finished'`]) {
    await tx
      .update(reviews)
      .set({ queue: to })
      .where(and(eq(reviews.queue, from), stage));
  }
  // An approval stands as long as its giver may decide where it was given.
  const approved = await tx
    .select({ id: reviews.id, approvals: reviews.approvals })
    .from(reviews)
    .where(sql`status in ('pending', 'decided') and approvals <> '[]'`)
    .for("no key update");
  for (const { id, approvals } of approved.filter((row) => row.approvals.some(({ queue }) => queue === from))) {
    const renamed = approvals.map((approval) => (approval.queue === from ? { ...approval, queue: to } : approval));
    await tx.update(reviews).set({ approvals: renamed }).where(eq(reviews.id, id));
  }
  const ladder = sql`array(select json_array_elements_text(escalate_to::json))`;
  await tx
    .update(reviews)
    .set({ escalateTo: sql`to_json(array_replace(${ladder}, ${from}, ${to}))::text` })
    .where(sql`status <> 'finished' and jsonb_exists(escalate_to::jsonb, ${from})`);
}
