import { and, eq, inArray } from "drizzle-orm";
import { audit, reviews } from "@/db/schema";
import { presentAuditRow } from "@/lib/audit/present";
import { type AuditRow, isDecision } from "@/lib/audit/types";
import { runtime } from "@/lib/base/runtime";
import type { TitledRow } from "./types";

async function readReviews(ids: string[]) {
  const { id, number, agent, title, version, argumentsDigest } = reviews;
  const rows = await runtime()
    .db.select({ id, number, agent, title, version, argumentsDigest })
    .from(reviews)
    .where(inArray(id, ids));
  return new Map(rows.map((row) => [row.id, row]));
}

/** Oldest first. */
async function readEdits(ids: string[]): Promise<AuditRow[]> {
  if (ids.length === 0) return [];
  const rows = await runtime()
    .db.select()
    .from(audit)
    .where(and(inArray(audit.reviewId, ids), eq(audit.action, "review.edited")));
  return rows.sort((a, b) => a.id - b.id).map(presentAuditRow);
}

/** Says which call each row is about. An edit changes a review's title, and a decision records the one that it met. */
export async function withSubjects(rows: AuditRow[]): Promise<TitledRow[]> {
  const known = await readReviews(rows.flatMap((row) => row.review_id ?? []));
  const edits = await readEdits([...known.values()].filter(({ version }) => version > 1).map(({ id }) => id));
  return rows.map((row) => {
    const review = known.get(row.review_id ?? "");
    if (!review) return { ...row, subject: null };
    const witness =
      isDecision(row) && row.action !== "review.edited"
        ? row
        : edits.find((edit) => edit.review_id === review.id && edit.id > row.id);
    const isEarlier =
      witness &&
      isDecision(witness) &&
      !witness.data.erased &&
      witness.data.seen_arguments_digest !== review.argumentsDigest;
    const title = isEarlier ? witness.data.title : review.title;
    return { ...row, subject: { number: review.number, agent: review.agent, title } };
  });
}
