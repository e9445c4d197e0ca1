import { createHmac, randomBytes, randomUUID } from "node:crypto";
import { and, inArray, isNotNull, or, sql } from "drizzle-orm";
import { z } from "zod";
import type { Transaction } from "@/db/client";
import { MAY_BE_PURGED, reviews } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { plural } from "@/lib/base/text";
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
  at_most: z.int().min(0).optional().describe("Refuses to purge more reviews than this, such as a dry run's `purged`."),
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

async function requireAtMost(most: number, holds: Holds, stopping?: AbortSignal): Promise<void> {
  let ended = 0;
  for await (const found of scanReviews(holds)) {
    stopping?.throwIfAborted();
    ended += found.filter(({ hasEnded }) => hasEnded).length;
  }
  if (ended > most)
    throw new Refusal(
      "conflict",
      `Nothing was erased, since this would now purge ${plural(ended, "review")}. Look at them again.`,
    );
}

/**
 * Purges every ended review that holds a text, and removes the text from the other records that can change. Each batch
 * is its own transaction with its audit rows, so an erasure that is cut short is finished by asking again.
 */
export async function erase(actor: Actor, input: unknown, stopping?: AbortSignal): Promise<Erasure> {
  authorize(actor, "install.configure");
  const { match, dry_run, at_most } = parseInput(erasureRequest, input);
  const { db } = runtime();
  const [holds, rename, erasure_id] = [matcherFor(match), renamer(), randomUUID()];
  if (!dry_run && at_most !== undefined) await requireAtMost(at_most, holds, stopping);

  /** What happened to each review of a batch. One that another erasure has just dealt with is left out. */
  const purge = (found: Found[]) =>
    db.transaction(async (tx) => {
      const locked = new Map((await lockEnded(tx, found)).map((row) => [row.id, row]));
      const due = found.flatMap(({ row: seen }) => {
        const row = locked.get(seen.id);
        if (!row) return [];
        const isPurgedSince = row.purgedAt !== null && seen.purgedAt === null;
        return isPurgedSince && !holds(ID_COLUMNS.map((name) => row[name])) ? [] : row;
      });
      await purgeReviews(tx, actor, due, { retention: null, erasure_id }, (row) => renamedIds(row, holds, rename));
      const ids = new Set(due.map(({ id }) => id));
      return {
        ended: found.filter(({ row }) => ids.has(row.id)),
        left: found.filter(({ row }) => !locked.has(row.id)),
      };
    });

  const purged: Holder[] = [];
  const open: Holder[] = [];
  for await (const found of scanReviews(holds)) {
    stopping?.throwIfAborted();
    if (found.length === 0) continue;
    const { ended, left } = dry_run
      ? { ended: found.filter(({ hasEnded }) => hasEnded), left: found.filter(({ hasEnded }) => !hasEnded) }
      : await purge(found);
    purged.push(...ended.map((each) => toHolder(each, !dry_run)));
    open.push(...left.map((each) => toHolder(each, false)));
  }

  const { removals, kept } = await scanOtherRecords(holds, rename);
  const counts = { purged: purged.length, open: open.length };
  if (!dry_run) {
    await db.transaction(async (tx) => {
      for (const remove of removals) await remove(tx);
      const data = { erasure_id, ...counts, other_records: removals.length, kept_audit_rows: kept.audit_rows };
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
