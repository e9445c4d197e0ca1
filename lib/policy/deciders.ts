import { and, eq, inArray, isNull, or, sql } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { HAS_JOINED, queueMembers, tokens, users } from "@/db/schema";
import { DEFAULT_QUEUE, MANAGERS_QUEUE, type Role } from "@/lib/base/actors";

export interface Decider {
  id: string;
  email: string;
  name: string;
  role: Role;
  /** The queues that their groups at the OIDC provider give them. */
  groupQueues: string[];
}

/** A token that was made on the command line decides without its user ever signing in. */
const HAS_TOKEN = sql`exists (select from ${tokens} token where token.user_id = ${users}.id and token.revoked_at is null)`;

/** The users who may decide and are able to: not disabled, and not merely invited. */
export const listDeciders = (db: Queryable): Promise<Decider[]> =>
  db
    .select({ id: users.id, email: users.email, name: users.name, role: users.role, groupQueues: users.groupQueues })
    .from(users)
    .where(
      and(isNull(users.disabledAt), or(HAS_JOINED, HAS_TOKEN), inArray(users.role, ["operator", "manager", "admin"])),
    )
    .orderBy(users.email);

/** A queue's own people. A manager may decide in any queue, but belongs only to the two that always exist. */
export function staffAmong(deciders: Decider[], queue: string, members: string[]): Decider[] {
  const listed = new Set(members);
  return deciders.filter(
    ({ email, role, groupQueues }) =>
      queue === DEFAULT_QUEUE ||
      (queue === MANAGERS_QUEUE && role !== "operator") ||
      listed.has(email) ||
      groupQueues.includes(queue),
  );
}

async function membersOf(db: Queryable, queue: string): Promise<string[]> {
  const members = await db
    .select({ email: queueMembers.email })
    .from(queueMembers)
    .where(eq(queueMembers.queue, queue));
  return members.map(({ email }) => email);
}

export const staffOf = async (db: Queryable, queue: string): Promise<Decider[]> =>
  staffAmong(await listDeciders(db), queue, await membersOf(db, queue));

/** A queue's own people, and every manager and admin. */
export async function whoMayDecide(db: Queryable, queue: string): Promise<Decider[]> {
  const deciders = await listDeciders(db);
  const staff = new Set(staffAmong(deciders, queue, await membersOf(db, queue)));
  return deciders.filter((each) => each.role !== "operator" || staff.has(each));
}
