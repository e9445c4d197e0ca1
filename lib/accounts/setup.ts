import { and, eq, isNull, lte, sql } from "drizzle-orm";
import { z } from "zod";
import type { Queryable } from "@/db/client";
import { accountLinks } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { runtime } from "@/lib/base/runtime";
import { SYSTEM } from "@/lib/base/system-actors";
import { passwordsAreOn, requirePasswords } from "@/lib/credentials/password-switch";
import { toUserActor } from "@/lib/credentials/user-actor";
import { isLiveLink, issueLink } from "./links";
import { hashPassword } from "./passwords";
import * as field from "./schemas";
import { liftThrottle } from "./throttle";
import { LINK_HOURS } from "./types";
import { hasEnabledAdmin, insertUser, lockAdmins } from "./users";

const firstAdmin = z.object({ secret: z.string(), email: field.email, name: field.name, password: field.password });

export type FirstAdmin = z.input<typeof firstAdmin>;

export const needsSetup = async (): Promise<boolean> => passwordsAreOn() && !(await hasEnabledAdmin(runtime().db));

/** A link that creates the admin, or null once there is one or with passwords off. Earlier links go on working until one is used. */
export function issueSetupLink(): Promise<string | null> {
  return runtime().db.transaction(async (tx) => {
    await lockAdmins(tx);
    if (!passwordsAreOn() || (await hasEnabledAdmin(tx))) return null;
    await tx.delete(accountLinks).where(and(isNull(accountLinks.userId), lte(accountLinks.expiresAt, sql`now()`)));
    await recordAudit(tx, SYSTEM, { action: "setup_link.issued", data: { valid_hours: LINK_HOURS.setup } });
    return issueLink(tx, "setup", null);
  });
}

export async function isSetupLinkLive(secret: string, db: Queryable = runtime().db): Promise<boolean> {
  return (await db.$count(accountLinks, isLiveLink("setup", secret))) > 0 && !(await hasEnabledAdmin(db));
}

async function requireLiveLink(db: Queryable, secret: string): Promise<void> {
  if (await isSetupLinkLive(secret, db)) return;
  throw new Refusal("not_found", "This link has expired, or Holdshort already has an admin.");
}

/** The link is the authority, so there is no actor. */
export async function completeSetup(input: FirstAdmin): Promise<{ email: string }> {
  const { db } = runtime();
  requirePasswords();
  const { secret, email, name, password } = parseInput(firstAdmin, input);
  // Checked before the hash as well, so that a stranger cannot make the server do that work.
  await requireLiveLink(db, secret);
  const passwordHash = await hashPassword(password);
  return db.transaction(async (tx) => {
    await lockAdmins(tx);
    await requireLiveLink(tx, secret);
    const admin = await insertUser(tx, { email, name, role: "admin", passwordHash });
    await tx.delete(accountLinks).where(eq(accountLinks.purpose, "setup"));
    await liftThrottle(tx, email);
    await recordAudit(tx, toUserActor(admin, "web"), { action: "user.created", data: { email, role: "admin" } });
    return { email };
  });
}
