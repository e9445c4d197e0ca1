import { and, eq, inArray, isNull } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { emailChoices, HAS_JOINED, reviews, users } from "@/db/schema";
import { LEVELS, type Level } from "@/db/types";
import type { UserActor } from "@/lib/base/actors";
import { can } from "@/lib/base/permissions";
import { actorColumns, toUserActor } from "@/lib/credentials/user-actor";
import type { Reason } from "@/lib/notifications/types";
import { visibleTo } from "@/lib/reviews/store/visible";
import type { EmailChoices } from "./types";

export interface Reader {
  user: UserActor;
  choices: EmailChoices;
}

/** Until they choose, those who decide hear of all but new reviews of low priority, and auditors of nothing. */
export function choicesOf(user: UserActor, stored?: typeof emailChoices.$inferSelect | null): EmailChoices {
  if (stored) return { new_from: stored.newFrom, reminders: stored.reminders, escalations: stored.escalations };
  const decides = can(user, "review.decide");
  return { new_from: decides ? "medium" : null, reminders: decides, escalations: decides };
}

/** The users who can be mailed about reviews. An invitation may have gone to a mistyped address, so it is not enough. */
export async function findReaders(db: Queryable, email?: string): Promise<Reader[]> {
  const rows = await db
    .select({ ...actorColumns, stored: emailChoices })
    .from(users)
    .leftJoin(emailChoices, eq(emailChoices.userId, users.id))
    .where(and(isNull(users.disabledAt), HAS_JOINED, email ? eq(users.email, email) : undefined));
  return rows.map(({ stored, ...row }) => {
    const user = toUserActor(row, "web");
    return { user, choices: choicesOf(user, stored) };
  });
}

/** A cheap first cut, for the follower. What is sent is settled by `visibleIds`. */
export const reaches = ({ user }: Reader, queue: string): boolean =>
  can(user, "review.read_all") || user.queues.includes(queue);

export async function visibleIds(db: Queryable, { user }: Reader, ids: string[]): Promise<Set<string>> {
  const rows = await db
    .select({ id: reviews.id })
    .from(reviews)
    .where(and(inArray(reviews.id, ids), visibleTo(user)));
  return new Set(rows.map(({ id }) => id));
}

/** An alert is an escalation of sorts, and leads to a page that not everyone may open. */
export const wantsAlerts = ({ user, choices }: Reader): boolean => can(user, "health.read") && choices.escalations;

export function wants({ choices }: Reader, reason: Reason, priority: Level): boolean {
  if (reason === "ended" || reason === "changed") return false;
  if (reason === "reminder") return choices.reminders;
  if (reason === "escalated") return choices.escalations;
  return choices.new_from !== null && LEVELS.indexOf(priority) <= LEVELS.indexOf(choices.new_from);
}
