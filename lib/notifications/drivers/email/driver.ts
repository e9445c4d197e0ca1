import { runtime } from "@/lib/base/runtime";
import type { Driver } from "@/lib/notifications/driver";
import type { Notice, TestNotice } from "@/lib/notifications/types";
import type { Letter } from "./letter";
import { findReaders, reaches, visibleIds, wants, wantsAlerts } from "./readers";
import { SMTP_FIELDS, type SmtpSettings, smtpSettings } from "./settings";
import { sendMail } from "./smtp";
import { alertLetter, digestLetter, reviewLetter, testLetter } from "./wording";

const MINUTE = 60_000;

/** Asks again who may see and who wants what, since a notice may have waited for hours. */
async function letterFor(email: string, notice: Exclude<Notice, TestNotice>): Promise<Letter | null> {
  const { db } = runtime();
  const [reader] = await findReaders(db, email);
  if (!reader) return null;
  if (notice.type === "alert") return wantsAlerts(reader) ? alertLetter(notice) : null;
  const named = notice.type === "review" ? [notice.review] : notice.reviews;
  const visible = await visibleIds(
    db,
    reader,
    named.map(({ id }) => id),
  );
  if (visible.size === 0) return null;

  if (notice.type === "digest") {
    const reviews = notice.reviews.filter(({ id }) => visible.has(id));
    return digestLetter({ ...notice, reviews, total: notice.total - (named.length - reviews.length) });
  }
  const { reason, review } = notice;
  if (reason === "ended" || reason === "changed" || !wants(reader, reason, review.priority)) return null;
  return reviewLetter(reason, review);
}

export const emailDriver: Driver<SmtpSettings> = {
  type: "email",
  label: "Email",
  description: "Mails each user about the reviews that they choose, and sends invitations and reset links.",
  fields: SMTP_FIELDS,
  settings: smtpSettings,
  concurrency: 4,
  digests: true,
  retryDelaysMs: [10_000, MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE, 60 * MINUTE, 120 * MINUTE, 240 * MINUTE],

  async recipients(db, { reason, review }) {
    if (reason === "ended") return [];
    const readers = await findReaders(db);
    return readers
      .filter((reader) => reaches(reader, review.queue) && wants(reader, reason, review.priority))
      .map(({ user }) => user.email);
  },

  alertRecipients: async (db) => (await findReaders(db)).filter(wantsAlerts).map(({ user }) => user.email),

  async send({ deliveryId, channel, settings, notice, recipient, signal }) {
    const letter =
      recipient && (notice.type === "test" ? testLetter(notice, channel.name) : await letterFor(recipient, notice));
    if (!letter) return { status: "skipped", reason: "The user may no longer see this, or no longer wants it." };
    return sendMail(settings, { id: deliveryId, to: recipient, letter }, signal);
  },
};
