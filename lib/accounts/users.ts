import { and, eq, isNull, ne, sql } from "drizzle-orm";
import type { Queryable, Transaction } from "@/db/client";
import { users } from "@/db/schema";
import { Refusal } from "@/lib/base/errors";

export type UserRow = typeof users.$inferSelect;

export async function insertUser(tx: Transaction, values: typeof users.$inferInsert): Promise<UserRow> {
  const [user] = await tx.insert(users).values(values).onConflictDoNothing().returning();
  if (user) return user;
  const detail = `${values.email} already has an account.`;
  throw new Refusal("conflict", detail, { errors: [{ pointer: "/email", detail }] });
}

/** Every change to a user takes this lock before it touches their links, tokens or sign-ins. */
export async function lockUser(tx: Transaction, email: string): Promise<UserRow> {
  const [user] = await tx.select().from(users).where(eq(users.email, email)).for("no key update");
  if (!user) throw new Refusal("not_found", `No user has the address ${email}.`);
  return user;
}

/** Lines up the changes that depend on how many admins there are. Take it before `lockUser`. */
export async function lockAdmins(tx: Transaction): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(hashtext('holdshort.admins'))`);
}

export async function hasEnabledAdmin(db: Queryable, besides?: UserRow): Promise<boolean> {
  const enabledAdmin = and(eq(users.role, "admin"), isNull(users.disabledAt), besides && ne(users.id, besides.id));
  return (await db.$count(users, enabledAdmin)) > 0;
}

export async function refuseIfLastAdmin(tx: Transaction, user: UserRow): Promise<void> {
  if (user.role !== "admin" || user.disabledAt || (await hasEnabledAdmin(tx, user))) return;
  throw new Refusal("conflict", `${user.email} is the only admin. Make someone else an admin first.`);
}

export function refuseIfDisabled(user: UserRow): void {
  if (user.disabledAt) throw new Refusal("conflict", `${user.email} is disabled. Enable the account first.`);
}
