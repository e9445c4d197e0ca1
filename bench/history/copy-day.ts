// Turns one day's rows into many days'. It takes the columns from the catalogue, so a new column needs no change here.
import type { Sql } from "@/db/sql";
import { PER_DAY, SERIAL } from "./sample-day";

const DAYS_AT_ONCE = 50;
const DAY_MS = 86_400_000;

/** `t` is the sample row, `r` its review, and `d` the day that it is copied to. */
const NUMBER = `(d.index * ${PER_DAY} + r.place)`;
/** A UUID of version 7, so that ids rise with time as real ones do. */
const uuid = (variant: string) => `(lpad(to_hex(r.ms - d.back * ${DAY_MS}::bigint), 12, '0')
  || '7000${variant}' || lpad(to_hex(${NUMBER}), 15, '0'))::uuid`;
const ID = uuid("8");
const another = (digest: string) => `'sha256:' || encode(sha256((t.${digest} || d.index)::bytea), 'hex')`;

type Vary = (text: string) => string;

const TABLES: Record<string, { join: string; order: string; own: (vary: Vary) => Record<string, string> }> = {
  reviews: {
    join: "join places r on r.id = t.id",
    order: "r.place",
    own: () => ({
      id: ID,
      number: NUMBER,
      correlation_id: `${uuid("9")}::text`,
      idempotency_key: another("idempotency_key"),
      dedupe_key: another("dedupe_key"),
      content_digest: another("content_digest"),
    }),
  },
  payloads: {
    join: "join places r on r.id = t.review_id",
    order: "r.place",
    own: (vary) => ({ review_id: ID, original: `convert_to(${vary("convert_from(t.original, 'UTF8')")}, 'UTF8')` }),
  },
  audit: {
    join: "join places r on r.id = t.review_id",
    order: "t.id",
    own: (vary) => ({
      id: "nextval('audit_id_seq')",
      review_id: ID,
      data: `replace(${vary("t.data")}, '"number":' || r.number || ',', '"number":' || ${NUMBER} || ',')`,
    }),
  },
  tasks: { join: "cross join (select 1 as place) r", order: "t.ended_at", own: () => ({}) },
};

export const COPIED = Object.keys(TABLES);

/** Sets the sample day's rows aside. They last as long as the connection. */
export async function keepSamples(sql: Sql): Promise<void> {
  for (const table of COPIED) await sql.unsafe(`create temp table sample_${table} as select * from ${table}`);
  await sql`
    create temp table places as
    select id, number, row_number() over (order by number) as place, (extract(epoch from created_at) * 1000)::bigint as ms
    from reviews`;
}

/** The sample day touches these dates, oldest first, so that no replacement is replaced again. */
const datesAround = (now: Date) =>
  [-2, -1, 0, 1].map((days) => new Date(now.getTime() + days * DAY_MS).toISOString().slice(0, 10));

async function columnsOf(sql: Sql, table: string, vary: Vary): Promise<Record<string, string>> {
  const columns = await sql<{ name: string; type: string }[]>`
    select attname as name, atttypid::regtype::text as type from pg_attribute
    where attrelid = ${table}::regclass and attnum > 0 and not attisdropped and attgenerated = ''`;
  const values: Record<string, string> = {};
  for (const { name, type } of columns) {
    const column = `t."${name}"`;
    const [varies] = await sql.unsafe(
      `select from sample_${table} t where ${column}::text ~ '${SERIAL}|\\d{4}-\\d\\d-\\d\\dT' limit 1`,
    );
    if (type === "timestamp with time zone") values[name] = `${column} - d.back * interval '24 hours'`;
    else values[name] = type === "text" && varies ? vary(column) : column;
  }
  return values;
}

/** Writes `count` reviews with their rows, a day after a day, up to the sample day. */
export async function copyDay(sql: Sql, count: number, now: Date): Promise<void> {
  const days = Math.ceil(count / PER_DAY);
  const dates = datesAround(now);
  const vary: Vary = (text) =>
    dates.reduce(
      (inner, date, index) => `replace(${inner}, '${date}', d.dates[${index + 1}])`,
      `replace(${text}, '${SERIAL}', (1000 + d.index)::text)`,
    );
  for (const [table, { join, order, own }] of Object.entries(TABLES)) {
    const values = { ...(await columnsOf(sql, table, vary)), ...own(vary) };
    for (let first = 0; first < days; first += DAYS_AT_ONCE)
      await sql.unsafe(`
        with d as materialized (
          select index, back, array[${dates.map((date) => `to_char(date '${date}' - back, 'YYYY-MM-DD')`)}] as dates
          from generate_series(${first}, ${Math.min(first + DAYS_AT_ONCE, days) - 1}) as index,
            lateral (select ${days - 1} - index as back) as ago)
        insert into ${table} (${Object.keys(values).map((name) => `"${name}"`)}) overriding system value
        select ${Object.values(values)} from sample_${table} t ${join} cross join d
        where ${NUMBER} <= ${count} order by d.index, ${order}`);
  }
  await sql`select setval('reviews_number_seq', ${count})`;
}
