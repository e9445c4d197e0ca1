import { randomUUID } from "node:crypto";
import { and, eq, isNull } from "drizzle-orm";
import type { Queryable, Transaction } from "@/db/client";
import { channels, deliveries } from "@/db/schema";
import { encrypt } from "@/lib/base/keyring/encrypt";
import { enqueue } from "@/lib/jobs/enqueue";
import type { IssuedLink } from "./types";

export const LINK_JOB = "mail_link";

export interface LinkJob extends Pick<IssuedLink, "email" | "purpose"> {
  /** That of its row in the delivery log. */
  id: string;
  /** The link, encrypted for `id`. */
  encrypted: string;
  attempts: number;
}

/** The channel that sends links: the oldest enabled one. */
export async function findEmailChannel(db: Queryable) {
  const [channel] = await db
    .select()
    .from(channels)
    .where(and(eq(channels.type, "email"), isNull(channels.disabledAt)))
    .orderBy(channels.createdAt)
    .limit(1);
  return channel;
}

export const scheduleLink = (db: Queryable, job: LinkJob, delayMs = 0): Promise<void> =>
  enqueue(db, [{ name: LINK_JOB, payload: job, delayMs }]);

/** Has the link mailed if there is a channel for it. The result is for spreading into what the admin is told. */
export async function queueLink(tx: Transaction, link: IssuedLink): Promise<Pick<IssuedLink, "emailed">> {
  const channel = await findEmailChannel(tx);
  if (!channel) return {};
  const id = randomUUID();
  const { email, purpose, url } = link;
  await tx.insert(deliveries).values({ id, channelId: channel.id, recipient: email, reason: purpose });
  await scheduleLink(tx, { id, email, purpose, encrypted: encrypt(url, id), attempts: 0 });
  return { emailed: true };
}
