import { eq } from "drizzle-orm";
import { z } from "zod";
import { emailChoices } from "@/db/schema";
import { LEVELS } from "@/db/types";
import { can } from "@/lib/access/permissions";
import type { Actor, UserActor } from "@/lib/access/types";
import { authorizeOwnAccount } from "@/lib/access/user-actor";
import { recordAudit } from "@/lib/audit/record";
import { parseInput } from "@/lib/parse-input";
import { runtime } from "@/lib/runtime";
import { findEmailChannel } from "./queue-link";
import type { EmailChoices } from "./types";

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
