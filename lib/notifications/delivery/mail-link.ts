import { and, eq, isNull, sql } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import type { Queryable } from "@/db/client";
import { accountLinks, deliveries, users } from "@/db/schema";
import { isLiveLink } from "@/lib/accounts/links";
import { findEmailChannel, LINK_JOB, type LinkJob, scheduleLink } from "@/lib/accounts/queue-link-mail";
import { decrypt } from "@/lib/base/keyring/encrypt";
import { runtime } from "@/lib/base/runtime";
import { truncate } from "@/lib/base/text";
import type { Job } from "@/lib/jobs/enqueue";
import { decryptSecrets, valuesOf } from "@/lib/notifications/channels/read-channels";
import { withoutSecrets } from "@/lib/notifications/channels/settings";
import { emailDriver } from "@/lib/notifications/drivers/email/driver";
import { sendMail } from "@/lib/notifications/drivers/email/smtp";
import { linkLetter } from "@/lib/notifications/drivers/email/wording";
import { detailOf, MAX_ERROR_LENGTH, noteHealth } from "./attempt";
import { fromNow } from "./deliveries";

async function logAs(db: Queryable, id: string, progress: PgUpdateSetSource<typeof deliveries>): Promise<void> {
  await db.update(deliveries).set(progress).where(eq(deliveries.id, id));
}

async function mailLink(job: LinkJob, stopping: AbortSignal): Promise<void> {
  const { db, log } = runtime();
  const { id, email, purpose, attempts } = job;
  const url = decrypt(job.encrypted, id);
  const secret = url.slice(url.lastIndexOf("/") + 1);
  const [user] = await db
    .select({ id: users.id })
    .from(accountLinks)
    .innerJoin(users, eq(users.id, accountLinks.userId))
    .where(and(isLiveLink(purpose, secret), isNull(users.disabledAt)));
  const channel = await findEmailChannel(db);
  if (!user) return logAs(db, id, { state: "dropped", detail: "The link no longer works." });
  if (!channel) return logAs(db, id, { state: "failed", detail: "No email channel is enabled." });

  const mail = { id, to: email, letter: linkLetter({ email, purpose, url }) };
  const result = await sendMail(emailDriver.settings.parse(valuesOf(channel)), mail, stopping);
  if (result.status === "retry") stopping.throwIfAborted();
  if ("error" in result) {
    // A filter that refuses a message may quote the link in it.
    const said = withoutSecrets(result.error, [secret, ...Object.values(decryptSecrets(channel))]).replace(/\s+/g, " ");
    result.error = truncate(`The ${purpose} link for ${email} was not sent. ${said}`, MAX_ERROR_LENGTH);
    log.warn({ channel_id: channel.id, user_id: user.id }, "link_mail.failed");
  }
  const delayMs = result.status === "retry" ? emailDriver.retryDelaysMs[attempts] : undefined;
  await db.transaction(async (tx) => {
    await noteHealth(tx, channel.id, result);
    const tried = { channelId: channel.id, attempts: attempts + 1, attemptedAt: sql`now()`, detail: detailOf(result) };
    if (delayMs === undefined)
      return logAs(tx, id, { ...tried, state: result.status === "delivered" ? "delivered" : "failed" });
    await logAs(tx, id, { ...tried, state: "retrying", dueAt: fromNow(delayMs) });
    await scheduleLink(tx, { ...job, attempts: attempts + 1 }, delayMs);
  });
}

/** Sends nothing if the link no longer works. How it went shows in the delivery log. */
export const linkJob: Job<LinkJob> = { name: LINK_JOB, run: mailLink };
