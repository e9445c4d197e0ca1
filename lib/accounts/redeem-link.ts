import { eq } from "drizzle-orm";
import { z } from "zod";
import { accountLinks, users } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { runtime } from "@/lib/base/runtime";
import { requirePasswords } from "@/lib/credentials/password-switch";
import { endSignInsOf } from "@/lib/credentials/sign-ins";
import { actorColumns, toUserActor } from "@/lib/credentials/user-actor";
import { isLiveLink } from "./links";
import { hashPassword } from "./passwords";
import * as field from "./schemas";
import { liftThrottle } from "./throttle";
import type { IssuedLink } from "./types";
import { lockUser } from "./users";

const redemption = z.discriminatedUnion("purpose", [
  z.object({ purpose: z.literal("invitation"), secret: z.string(), password: field.password, name: field.name }),
  z.object({ purpose: z.literal("reset"), secret: z.string(), password: field.password }),
]);

export type Redemption = z.input<typeof redemption>;

const deadLink = () => new Refusal("not_found", "This link has expired or has been used. Ask an admin for a new one.");

/** Changes nothing, so a mail scanner that fetches the link does no harm. */
export async function findLinkHolder(purpose: IssuedLink["purpose"], secret: string) {
  const [user] = await runtime()
    .db.select(actorColumns)
    .from(accountLinks)
    .innerJoin(users, eq(users.id, accountLinks.userId))
    .where(isLiveLink(purpose, secret));
  return user ?? null;
}

/** Sets the password that an invitation or a reset link allows. The link is the authority, so there is no actor. */
export async function redeemLink(input: Redemption): Promise<{ email: string }> {
  requirePasswords();
  const link = parseInput(redemption, input);
  const holder = await findLinkHolder(link.purpose, link.secret);
  if (!holder) throw deadLink();
  const { email } = holder;
  const passwordHash = await hashPassword(link.password);
  return runtime().db.transaction(async (tx) => {
    const user = await lockUser(tx, email);
    const used = await tx.delete(accountLinks).where(isLiveLink(link.purpose, link.secret)).returning();
    if (used.length === 0) throw deadLink();
    const joining = link.purpose === "invitation";
    await tx
      .update(users)
      .set({ passwordHash, name: joining ? link.name : user.name })
      .where(eq(users.id, user.id));
    await endSignInsOf(tx, user.id);
    await liftThrottle(tx, email);
    const action = joining ? "user.joined" : "password.changed";
    await recordAudit(tx, toUserActor(user, "web"), { action, data: { email } });
    return { email };
  });
}
