import { createHmac, randomBytes, randomUUID } from "node:crypto";
import { and, inArray, isNotNull, or, sql } from "drizzle-orm";
import { z } from "zod";
import type { Transaction } from "@/db/client";
import { MAY_BE_PURGED, reviews } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { purgeReviews } from "@/lib/retention/purge-reviews";
import { remainsOf } from "@/lib/retention/remains";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import { type Holds, matcherFor } from "./matcher";
import { type Rename, scanOtherRecords } from "./other-records";
import { type Found, ID_COLUMNS, scanReviews } from "./scan-reviews";
import { type Erasure, type Holder, MAX_LISTED, MAX_MATCH_LENGTH, MIN_MATCH_LENGTH } from "./types";

/** Strict, since a misspelt `dry_run` would erase. */
export const erasureRequest = z.strictObject({
  match: z
    .string()
    .trim()
    .min(MIN_MATCH_LENGTH, `Must be at least ${MIN_MATCH_LENGTH} characters, or it would match by chance`)
    .max(MAX_MATCH_LENGTH)
    .describe("The text, such as an email address. It matches in any case, and inside longer words."),
  dry_run: z.boolean().default(false).describe("Say what would go, and change nothing."),
});

/** The key is thrown away, so a new id still ties a run's reviews together and cannot be traced back. */
function renamer(): Rename {
  const key = randomBytes(32);
  return (id) => `erased-${createHmac("sha256", key).update(id).digest("hex").slice(0, 16)}`;
}

const renamedIds = (row: ReviewRow, holds: Holds, rename: Rename): Partial<ReviewRow> =>
  Object.fromEntries(ID_COLUMNS.filter((name) => holds(row[name])).map((name) => [name, rename(row[name] ?? "")]));

/** A review may have been reopened since it was read. */
const lockEnded = (tx: Transaction, found: Found[]) =>
  tx
    .select()
    .from(reviews)
    .where(
      and(
        inArray(
          reviews.id,
          found.map(({ row }) => row.id),
        ),
        or(sql`(${MAY_BE_PURGED})`, isNotNull(reviews.purgedAt)),
      ),
    )
    .orderBy(reviews.number)
    .for("no key update");

function toHolder({ row, places }: Found, isPurged: boolean): Holder {
  const { id, number, status, agent, title } = isPurged ? { ...row, ...remainsOf(row) } : row;
  return { id, number, status, agent, title, found_in: places };
}

/**
 * Purges every ended review that holds a text, and removes the text from the other records that can change. Each batch
 * is its own transaction with its audit rows, so an erasure that is cut short is finished by asking again.
 */
export async function erase(actor: Actor, input: unknown, stopping?: AbortSignal): Promise<Erasure> {
  authorize(actor, "install.configure");
  const { match, dry_run } = parseInput(erasureRequest, input);
  const { db } = runtime();
  const [holds, rename, erasure_id] = [matcherFor(match), renamer(), randomUUID()];

  const purge = (found: Found[]) =>
    db.transaction(async (tx) => {
      const rows = await lockEnded(tx, found);
      await purgeReviews(tx, actor, rows, { retention: null, erasure_id }, (row) => renamedIds(row, holds, rename));
      return rows;
    });

  const purged: Holder[] = [];
  const open: Holder[] = [];
  for await (const found of scanReviews(holds)) {
    stopping?.throwIfAborted();
    if (found.length === 0) continue;
    const ended = dry_run ? found.flatMap(({ row, hasEnded }) => (hasEnded ? row : [])) : await purge(found);
    const ids = new Set(ended.map(({ id }) => id));
    for (const each of found) {
      if (ids.has(each.row.id)) purged.push(toHolder(each, !dry_run));
      else open.push(toHolder(each, false));
    }
  }

  const { removals, kept } = await scanOtherRecords(holds, rename);
  const counts = { purged: purged.length, open: open.length };
  if (!dry_run) {
    await db.transaction(async (tx) => {
      for (const remove of removals) await remove(tx);
      const data = { erasure_id, ...counts, kept_audit_rows: kept.audit_rows };
      await recordAudit(tx, actor, { action: "erasure.completed", data });
    });
    // The planner's statistics hold samples of each column's values.
    await db.execute(
      sql`analyze reviews, payloads, audit, model_calls, deliveries, tasks, grants, stops, saved_replies`,
    );
  }
  return {
    dry_run,
    reviews: purged.length + open.length,
    ...counts,
    purged_reviews: purged.slice(0, MAX_LISTED),
    open_reviews: open.slice(0, MAX_LISTED),
    other_records: removals.length,
    kept,
  };
}
