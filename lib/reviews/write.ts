import type { Queryable } from "@/db/client";
import { audit, payloads, reviews } from "@/db/schema";
import { columnsOf, Statement } from "@/db/statement";
import type { NewAuditRow } from "@/lib/audit/record";
import type { PayloadRow, ReviewRow, StoredReview } from "./stored";

const reviewColumns = columnsOf(reviews);
const payloadColumns = columnsOf(payloads);
const auditColumns = columnsOf(audit, "reviewId");

/** One statement, so a change and its audit rows are stored together or not at all. Says whether they were. */
async function write(db: Queryable, statement: Statement, review: string, payload: string, rows: NewAuditRow[]) {
  const events = rows.map((row) => auditColumns.bind(statement, row));
  const written = await statement.run(
    db,
    `with review as (${review} returning id), ${payload && `payload as (${payload}),`}
    events as (
      insert into audit (review_id, ${events[0]?.names})
      select review.id, event.* from review, (values ${events.map(({ places }) => `(${places})`)}) as event
    )
    select id from review`,
  );
  return written.length > 0;
}

function changed<Row extends ReviewRow | PayloadRow>(before: Row, after: Row): Partial<Row> {
  const changes: Partial<Row> = {};
  for (const key in after) if (after[key] !== before[key]) changes[key] = after[key];
  return changes;
}

/** Stores nothing if another review holds its replay key. */
export function insertReview(db: Queryable, { row, payload }: StoredReview, original: Buffer, events: NewAuditRow[]) {
  const statement = new Statement();
  const head = reviewColumns.bind(statement, changed(reviewColumns.blank, row));
  const body = payloadColumns.bind(statement, { ...payload, original });
  return write(
    db,
    statement,
    `insert into reviews (${head.names}) overriding system value values (${head.places}) on conflict do nothing`,
    `insert into payloads (${body.names}) select ${body.places} from review`,
    events,
  );
}

/** Stores nothing if the review has been written since `before` was read. */
export function updateReview(
  db: Queryable,
  before: StoredReview & { revision: string },
  after: StoredReview,
  events: NewAuditRow[],
) {
  const statement = new Statement();
  // The row is written even if only its payload or its history changes, so that a competing writer finds out.
  const head = reviewColumns.assignments(statement, { ...changed(before.row, after.row), version: after.row.version });
  const body = payloadColumns.assignments(statement, changed(before.payload, after.payload));
  return write(
    db,
    statement,
    `update reviews set ${head} where id = ${statement.bind(before.row.id)} and xmin = ${statement.bind(before.revision)}::xid`,
    body && `update payloads set ${body} where review_id = (select id from review)`,
    events,
  );
}
