import { and, eq, gt, ne, sql } from "drizzle-orm";
import { users, viewers } from "@/db/schema";
import type { Caller, UserActor } from "@/lib/base/actors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { requireVisible } from "@/lib/reviews/store/read-review";
import type { Person } from "@/lib/reviews/types";

/** The other users who have the review open. */
export async function listViewers(user: Caller, id: string): Promise<Person[]> {
  authorize(user, "review.follow");
  const { db } = runtime();
  await requireVisible(db, user, id);
  return db
    .select({ id: users.id, email: users.email, name: users.name })
    .from(viewers)
    .innerJoin(users, eq(users.id, viewers.userId))
    .where(and(eq(viewers.reviewId, id), ne(users.id, user.id), gt(viewers.seenAt, sql`now() - interval '20 seconds'`)))
    .orderBy(users.email);
}

/** An open page calls this every few seconds. It changes nothing about the review, so it is not audited. */
export async function markViewing(user: UserActor, id: string): Promise<Person[]> {
  const others = await listViewers(user, id);
  const place = { reviewId: id, seenAt: sql`now()` };
  await runtime()
    .db.insert(viewers)
    .values({ userId: user.id, ...place })
    .onConflictDoUpdate({ target: viewers.userId, set: place });
  return others;
}
