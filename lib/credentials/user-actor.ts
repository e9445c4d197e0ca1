import { sql } from "drizzle-orm";
import { users } from "@/db/schema";
import { type Actor, DEFAULT_QUEUE, type UserActor, type Via } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { authorize } from "@/lib/base/permissions";

/** The queues of the row of `users`, from the policy and from the identity provider's groups. */
export const QUEUES_OF_USER = `array(
  select member.queue from queue_members member where member.email = users.email
  union select unnest(users.group_queues) order by 1)`;

export const LEADS_OF_USER = `array(
  select member.queue from queue_members member where member.email = users.email and member.is_lead order by 1)`;

/** What to select from `users` for `toUserActor`. */
export const actorColumns = {
  id: users.id,
  name: users.name,
  email: users.email,
  role: users.role,
  queues: sql<string[]>`${sql.raw(QUEUES_OF_USER)}`,
  leads: sql<string[]>`${sql.raw(LEADS_OF_USER)}`,
};

type UserColumns = Pick<UserActor, "id" | "name" | "email" | "role"> & Partial<Pick<UserActor, "queues" | "leads">>;

export function toUserActor({ id, name, email, role, queues = [], leads = [] }: UserColumns, via: Via): UserActor {
  return { type: "user", id, name, email, role, queues: [DEFAULT_QUEUE, ...queues], leads, via };
}

/** For what users do to their own account. */
export function authorizeOwnAccount(actor: Actor): asserts actor is UserActor {
  authorize(actor, "account.manage");
  if (actor.type !== "user") throw new Refusal("forbidden", "Only a user has an account.");
}
