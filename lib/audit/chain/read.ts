import { sql } from "drizzle-orm";
import { audit, auditHeads, auditSeals, install } from "@/db/schema";
import type { Handover } from "@/db/types";
import { runtime } from "@/lib/base/runtime";
import { STORED_ROW, toStoredRow } from "./hash";
import { BLOCK } from "./heads";
import { readMarks } from "./marks";
import { HEAD, NEWEST_HEAD } from "./stored-heads";
import type { Head, Link } from "./types";

const BATCH = sql.raw("1000");

/** The chain at one moment. Rows that are sealed later lie past `last`. */
export interface Extent {
  head: Head | null;
  handovers: Handover[];
  /** The highest position, as text: a forged one may be more than a number can hold. */
  last: string;
}

export async function readExtent(): Promise<Extent> {
  const [row] = await runtime().db.execute<{ head: Head | null; handovers: string | null; last: string | null }>(sql`
    select ${NEWEST_HEAD} as head, (select handovers from ${install}) as handovers,
      (select max(position) from ${auditSeals}) as last`);
  return { head: row?.head ?? null, handovers: JSON.parse(row?.handovers ?? "[]"), last: row?.last ?? "0" };
}

type Selected = {
  position: string;
  audit_id: string;
  hash: string;
  mark: string;
  id: string | null;
  text: string | null;
  erasure: string | null;
  head: Head | null;
};

/** Reads a batch only when the last has been taken, and holds no transaction or connection in between. */
export async function* readLinks({ last }: Extent): AsyncGenerator<Link[]> {
  for (let after = sql`true`; ; ) {
    // `offset 0` and the outer bound keep this to index look-ups, whatever the planner believes about the tables.
    const rows = await runtime().db.execute<Selected>(sql`
      select seal.position, seal.audit_id, coalesce(encode(seal.hash, 'hex'), '') as hash,
        coalesce(encode(seal.mark, 'hex'), '') as mark, ${STORED_ROW}, audit.text::text, audit.erasure::text,
        case when seal.position % ${BLOCK} = 0
          then (select ${HEAD} from ${auditHeads} where block = seal.position / ${BLOCK} limit 1) end as head
      from (select * from ${auditSeals} where ${after} order by position fetch first ${BATCH} rows with ties) as seal
      left join lateral (select * from ${audit} where id = seal.audit_id offset 0) as audit on true
      where seal.position <= ${last}::bigint
      order by seal.position`);
    if (!rows.length) return;
    const marks = readMarks(rows);
    yield rows.map((row, i) => ({
      position: Number(row.position),
      hash: row.hash,
      auditId: row.audit_id,
      row: row.id === null ? null : toStoredRow(row),
      text: row.text ?? undefined,
      erasure: row.erasure ?? undefined,
      head: row.head ?? undefined,
      mark: marks[i],
    }));
    after = sql`position > ${rows.at(-1)?.position}::bigint`;
  }
}
