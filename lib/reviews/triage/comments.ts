import { and, eq } from "drizzle-orm";
import type { z } from "zod";
import type { Queryable } from "@/db/client";
import { audit } from "@/db/schema";
import { presentAuditRow } from "@/lib/audit/present";
import type { Caller } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { maskText } from "@/lib/masking/mask";
import { secretsOf } from "@/lib/reviews/core/masked-copies";
import { changeReview } from "@/lib/reviews/core/transition";
import { commentRequest } from "@/lib/reviews/requests";
import { requireVisible } from "@/lib/reviews/store/read-review";
import type { Comment } from "@/lib/reviews/types";

/** The same words from the same person this soon are a retry. */
const RETRY_MS = 60_000;

async function commentsOn(db: Queryable, id: string): Promise<Comment[]> {
  const rows = await db
    .select()
    .from(audit)
    .where(and(eq(audit.reviewId, id), eq(audit.action, "review.commented")))
    .orderBy(audit.id);
  return rows
    .map(presentAuditRow)
    .flatMap((row) =>
      row.action === "review.commented" && !row.data.erased
        ? [{ id: row.id, by: row.actor, at: row.at, text: row.data.text }]
        : [],
    );
}

/** Comments are for colleagues, and no agent is shown them. Each is an audit row, so it can be erased and never changed. */
export async function listComments(user: Caller, id: string): Promise<Comment[]> {
  authorize(user, "review.follow");
  await requireVisible(runtime().db, user, id);
  return commentsOn(runtime().db, id);
}

export async function comment(user: Caller, id: string, input: z.input<typeof commentRequest>): Promise<Comment[]> {
  authorize(user, "review.decide");
  const request = parseInput(commentRequest, input);
  await changeReview(user, id, async (review, db) => {
    const text = maskText(request.text, await secretsOf(db, review));
    const last = (await commentsOn(db, id)).findLast(({ by }) => by.id === user.id);
    if (last?.text === text && review.now.getTime() - Date.parse(last.at) < RETRY_MS) return null;
    return { by: user, event: { action: "review.commented", data: { text } } };
  });
  return commentsOn(runtime().db, id);
}
