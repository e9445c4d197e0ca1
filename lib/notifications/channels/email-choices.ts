import { eq } from "drizzle-orm";
import { z } from "zod";
import { emailChoices } from "@/db/schema";
import { LEVELS } from "@/db/types";
import { findEmailChannel } from "@/lib/accounts/queue-link-mail";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { runtime } from "@/lib/base/runtime";
import { authorizeOwnAccount } from "@/lib/credentials/user-actor";
import { choicesOf } from "@/lib/notifications/drivers/email/readers";
import type { EmailChoices } from "@/lib/notifications/drivers/email/types";

const wanted = z.strictObject({
  new_from: z.enum(LEVELS).nullable(),
  reminders: z.boolean(),
  escalations: z.boolean(),
});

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
