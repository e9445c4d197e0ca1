import { itemsWith, runBatched } from "@/db/batch";
import type { Queryable } from "@/db/client";
import { type Fields, rowsOf } from "@/db/rows";
import { audit, payloads, reviews } from "@/db/schema";
import type { NewAuditRow } from "@/lib/audit/record";
import { memoize } from "@/lib/base/memoize";
import { indexedColumns } from "./indexed-columns";
import type { ReadReview, StoredReview } from "./read-review";

const reviewRows = rowsOf(reviews);
const payloadRows = rowsOf(payloads, "reviewId", "original");
const auditRows = rowsOf(audit, "id", "at", "reviewId");

const EVENT = auditRows.fields(Object.keys(auditRows.blank));

/**
 * One statement, so a change and its audit rows are stored together or not at all. `steps` write the rest, and give
 * the items that were written as `written`. There is a statement for each set of columns that changes.
 */
function writing(steps: (head: Fields, body: Fields) => string) {
  return memoize(
    (changed) => {
      const keys = changed.split(",");
      return `with ${steps(reviewRows.fields(keys), payloadRows.fields(keys))},
      events as (
        insert into audit (review_id, ${EVENT.names})
        select written.id, ${EVENT.values} from written, jsonb_to_recordset(written.events) as item (${EVENT.types})
      )
      select ordinality from written`;
    },
    { longest: Infinity },
  );
}

// In the order of their keys, so that two replicas with the same retries do not deadlock.
const INSERT = writing(
  (head, body) => `item as (select * from ${itemsWith(`${head.types}, ${body.types}, original text, events jsonb`)}),
  review as (
    insert into reviews (${head.names}) overriding system value select ${head.values} from item
    order by "idempotencyKey", "dedupeKey" on conflict do nothing returning id
  ),
  written as (select * from item where id = any (array(select id from review))),
  payload as (
    insert into payloads (review_id, original, ${body.names})
    select id, coalesce(decode(original, 'base64'), convert_to(payload, 'UTF8')), ${body.values} from written as item
  )`,
);

// A locked row is skipped, so no batch waits for one review or deadlocks with another. Its writer has lost a race.
const UPDATE = writing(
  (head, body) => `item as materialized (
    select item.*, locked.xmin as found
    from ${itemsWith(["id uuid, revision xid, events jsonb", head.types, body.types].filter(Boolean).join())},
      lateral (select xmin from reviews where id = item.id for no key update skip locked) as locked
  ),
  written as (
    update reviews set (${head.names}) = row(${head.values}) from item
    where reviews.id = item.id and item.found = item.revision returning item.*
  )
  ${body.names && `, payload as (update payloads set (${body.names}) = row(${body.values}) from written as item where review_id = item.id)`}`,
);

async function write(db: Queryable, statement: typeof INSERT, changes: object, more: object, rows: NewAuditRow[]) {
  const text = statement(Object.keys(changes).join());
  const events = rows.map((row) => auditRows.changes(auditRows.blank, row));
  return (await runBatched(db, text, Object.assign(changes, more, { events }))) !== undefined;
}

/** Says whether it was stored. It is not if another review holds its replay key. */
export function insertReview(db: Queryable, { row, payload }: StoredReview, original: Buffer, events: NewAuditRow[]) {
  const changes = Object.assign(
    { idempotencyKey: null, dedupeKey: null },
    reviewRows.changes(reviewRows.blank, row),
    reviewRows.changes(reviewRows.blank, indexedColumns(row)),
    payloadRows.changes(payloadRows.blank, payload),
  );
  // A body that needed no normalising is sent only once.
  const more = row.originalDigest === row.checksum ? {} : { original: original.toString("base64") };
  return write(db, INSERT, changes, more, events);
}

/** Says whether it was stored. It is not if the review has been written since `before` was read, or another has locked it. */
export function updateReview(db: Queryable, before: ReadReview, after: StoredReview, events: NewAuditRow[]) {
  // The row is written even if only its payload or its history changes, so that a competing writer finds out.
  const changes = Object.assign(
    { version: after.row.version },
    reviewRows.changes(before.row, after.row),
    reviewRows.changes(before.row, indexedColumns(after.row)),
    payloadRows.changes(before.payload, after.payload),
  );
  return write(db, UPDATE, changes, { id: before.row.id, revision: before.revision }, events);
}
