import { and, eq } from "drizzle-orm";
import { modelCalls, reviews } from "@/db/schema";
import type { UserActor } from "@/lib/base/actors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import type { RefusedReply } from "@/lib/model/types";
import { found } from "@/lib/reviews/store/read-review";
import { visibleReview } from "@/lib/reviews/store/visible";

/** What the model wrote for a draft and was refused, oldest first. It was written from the masked payload. */
export async function readRefusedReplies(user: UserActor, id: string): Promise<RefusedReply[]> {
  authorize(user, "review.read");
  const { db } = runtime();
  found(await db.select({ id: reviews.id }).from(reviews).where(visibleReview(user, id)));
  const calls = await db
    .select()
    .from(modelCalls)
    .where(and(eq(modelCalls.reviewId, id), eq(modelCalls.purpose, "draft")))
    .orderBy(modelCalls.id);
  return calls.flatMap(({ id, attempt, reply, errors }) => (reply === null ? [] : { id, attempt, reply, errors }));
}
