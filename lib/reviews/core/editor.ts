import { and, desc, eq } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { audit } from "@/db/schema";
import { stringifyJson } from "@/lib/base/json/stringify";
import type { StoredReview } from "@/lib/reviews/store/read-review";
import { unmasked } from "@/lib/reviews/store/secrets";
import type { ActorRef } from "@/lib/reviews/types";
import { parseObject, proposalOf } from "./arguments";

/** The arguments are not those that the agent proposed. Only a later version can differ, so most reviews are not parsed. */
export const isEdited = ({ row, payload }: StoredReview): boolean =>
  row.version > 1 &&
  payload.arguments !== null &&
  unmasked(payload.arguments) !== stringifyJson(proposalOf(parseObject(unmasked(payload.payload))));

/** Who last edited the arguments, if they are edited. The history knows it even where the editor's approval does not count. */
export async function lastEditor(db: Queryable, review: StoredReview): Promise<ActorRef | undefined> {
  if (!isEdited(review)) return undefined;
  const [editor] = await db
    .select({ type: audit.actorType, id: audit.actorId, name: audit.actorName })
    .from(audit)
    .where(and(eq(audit.reviewId, review.row.id), eq(audit.action, "review.edited")))
    .orderBy(desc(audit.id))
    .limit(1);
  return editor;
}
