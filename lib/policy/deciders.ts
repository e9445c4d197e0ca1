import { and, eq, inArray, isNull } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { queueMembers, users } from "@/db/schema";
import { DEFAULT_QUEUE, MANAGERS_QUEUE, type Role } from "@/lib/access/types";

export interface Decider {
  id: string;
  email: string;
  role: Role;
}

/** The users who may decide and are not disabled. */
export const listDeciders = (db: Queryable): Promise<Decider[]> =>
  db
    .select({ id: users.id, email: users.email, role: users.role })
    .from(users)
    .where(and(isNull(users.disabledAt), inArray(users.role, ["operator", "manager", "admin"])));

/** A queue's own people. A manager may decide in any queue, but belongs only to the two that always exist. */
export function staffAmong(deciders: Decider[], queue: string, members: string[]): Decider[] {
  const listed = new Set(members);
  return deciders.filter(
    ({ email, role }) =>
      queue === DEFAULT_QUEUE || (queue === MANAGERS_QUEUE && role !== "operator") || listed.has(email),
  );
}

export async function staffOf(db: Queryable, queue: string): Promise<Decider[]> {
  const members = await db
    .select({ email: queueMembers.email })
    .from(queueMembers)
    .where(eq(queueMembers.queue, queue));
  return staffAmong(
    await listDeciders(db),
    queue,
    members.map(({ email }) => email),
  );
}
