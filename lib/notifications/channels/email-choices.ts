import { eq } from "drizzle-orm";
import { z } from "zod";
import { emailChoices } from "@/db/schema";
import { LEVELS } from "@/db/types";
import { findEmailChannel } from "@/lib/accounts/queue-link-mail";
import { recordAudit } from "@/lib/audit/record";
import type { Actor, UserActor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { can } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { authorizeOwnAccount } from "@/lib/credentials/user-actor";
import type { EmailChoices } from "@/lib/notifications/drivers/email/types";

const wanted = z.strictObject({
  new_from: z.enum(LEVELS).nullable(),
  reminders: z.boolean(),
  escalations: z.boolean(),
});

/** Until they choose, those who decide hear of all but new reviews of low priority, and auditors of nothing. */
export function choicesOf(user: UserActor, stored?: typeof emailChoices.$inferSelect | null): EmailChoices {
  if (stored) return { new_from: stored.newFrom, reminders: stored.reminders, escalations: stored.escalations };
  const decides = can(user, "review.decide");
  return { new_from: decides ? "medium" : null, reminders: decides, escalations: decides };
}

export const sendsEmail = async (): Promise<boolean> => Boolean(await findEmailChannel(runtime().db));

export async function readEmailChoices(actor: Actor): Promise<EmailChoices> {
  authorizeOwnAccount(actor);
  const [stored] = await runtime().db.select().from(emailChoices).where(eq(emailChoices.userId, actor.id));
  return choicesOf(actor, stored);
}

export async function chooseEmails(actor: Actor, input: unknown): Promise<void> {
  authorizeOwnAccount(actor);
  const choices = parseInput(wanted, input);
  const set = { newFrom: choices.new_from, reminders: choices.reminders, escalations: choices.escalations };
  await runtime().db.transaction(async (tx) => {
    await tx
      .insert(emailChoices)
      .values({ userId: actor.id, ...set })
      .onConflictDoUpdate({ target: emailChoices.userId, set });
    await recordAudit(tx, actor, { action: "user.emails_chosen", data: { email: actor.email, ...choices } });
  });
}
