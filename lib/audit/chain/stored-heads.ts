import { sql } from "drizzle-orm";
import type { Queryable, Transaction } from "@/db/client";
import { auditHeads } from "@/db/schema";
import { blockOf } from "./heads";
import type { Head } from "./types";

/** Selects a `Head` from `audit_heads`, as JSON. */
export const HEAD = sql`json_build_object('position', audit_heads.position, 'hash', audit_heads.hash,
  'settled_id', settled_id, 'signed_at', signed_at, 'public_key', public_key, 'signature', signature)`;

export const NEWEST_HEAD = sql`(select ${HEAD} from ${auditHeads} order by block desc limit 1)`;

/** As it is stored: its signature has not been checked. */
export async function newestHead(db: Queryable): Promise<Head | null> {
  const [row] = await db.execute<{ head: Head | null }>(sql`select ${NEWEST_HEAD} as head`);
  return row?.head ?? null;
}

/** Each takes the place of its block's earlier head, which keeps the table at one row for a block. */
export async function storeHeads(tx: Transaction, heads: Head[]): Promise<void> {
  const rows = JSON.stringify(heads.map((head) => ({ ...head, block: blockOf(head.position) })));
  await tx.execute(sql`
    insert into ${auditHeads} select * from json_populate_recordset(null::${auditHeads}, ${rows}::text::json)
    on conflict (block) do update set (position, hash, settled_id, signed_at, public_key, signature) = (excluded.position,
      excluded.hash, excluded.settled_id, excluded.signed_at, excluded.public_key, excluded.signature)`);
}
