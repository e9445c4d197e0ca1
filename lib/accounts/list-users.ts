import { eq, type SQL, sql } from "drizzle-orm";
import { accountLinks, deliveries, users } from "@/db/schema";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { actorColumns } from "@/lib/credentials/user-actor";
import * as field from "./schemas";
import { LINK_HOURS, type User } from "./types";

const LINK_ISSUED_AT = sql`${accountLinks.expiresAt} - interval '1 hour' *
  case ${accountLinks.purpose} when 'reset' then ${LINK_HOURS.reset}::int else ${LINK_HOURS.invitation}::int end`;

/** A link and its mail are stored by one transaction, so their time tells this link's mail from an earlier one's. */
const LINK_MAIL_ERROR = sql<string | null>`(
  select mail.detail from ${deliveries} mail
  where mail.created_at = ${LINK_ISSUED_AT} and mail.recipient = ${users.email} and mail.reason = ${accountLinks.purpose}
    and mail.state in ('retrying', 'failed') limit 1)`;

export async function listUsers(actor: Actor, where?: SQL): Promise<User[]> {
  authorize(actor, "install.configure");
  const rows = await runtime()
    .db.select({
      ...actorColumns,
      lastSignedInAt: users.lastSignedInAt,
      disabled: sql<boolean>`${users.disabledAt} is not null`,
      sso: sql<boolean>`${users.issuer} is not null`,
      disabled_by_groups: users.disabledByGroups,
      hasPassword: sql<boolean>`${users.passwordHash} is not null`,
      passkeys: sql`(select count(*) from passkeys where passkeys.user_id = users.id)`.mapWith(Number),
      purpose: accountLinks.purpose,
      link_mail_error: LINK_MAIL_ERROR,
      linkIsLive: sql<boolean | null>`${accountLinks.expiresAt} > now()`,
    })
    .from(users)
    .leftJoin(accountLinks, eq(accountLinks.userId, users.id))
    .where(where)
    .orderBy(sql`${users.disabledAt} is not null`, users.email);
  return rows.map(({ lastSignedInAt, disabled, hasPassword, purpose, linkIsLive, ...user }) => {
    const waiting = purpose === "reset" || lastSignedInAt ? "reset" : "invited";
    const canSignIn = hasPassword || user.sso;
    return {
      ...user,
      status: disabled ? "disabled" : canSignIn ? "active" : waiting,
      link_expired: !disabled && !canSignIn && !linkIsLive,
      last_signed_in_at: lastSignedInAt?.toISOString() ?? null,
    };
  });
}

export async function findUser(actor: Actor, address: string): Promise<User> {
  const email = field.email.safeParse(address).data;
  const [user] = await listUsers(actor, eq(users.email, email ?? ""));
  if (!user) throw new Refusal("not_found", "No user has that address.");
  return user;
}
