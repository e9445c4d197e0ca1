import { users } from "@/db/schema";
import { Refusal } from "@/lib/errors";
import { authorize } from "./permissions";
import { type Actor, type Channel, DEFAULT_QUEUE, type UserActor } from "./types";

/** What to select from `users` for `toUserActor`. */
export const actorColumns = { id: users.id, name: users.name, email: users.email, role: users.role };

export function toUserActor(
  { id, name, email, role }: Pick<UserActor, keyof typeof actorColumns>,
  channel: Channel,
): UserActor {
  return { type: "user", id, name, email, role, queues: [DEFAULT_QUEUE], channel };
}

/** For what users do to their own account. */
export function authorizeOwnAccount(actor: Actor): asserts actor is UserActor {
  authorize(actor, "account.manage");
  if (actor.type !== "user") throw new Refusal("forbidden", "Only a user has an account.");
}
