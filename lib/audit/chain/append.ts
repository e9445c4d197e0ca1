import { gt, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { auditHeads, auditSeals } from "@/db/schema";
import { runtime } from "@/lib/base/runtime";
import type { End } from "./end";
import { BREAK, hashLink } from "./hash";
import { BLOCK, blockOf, signHead } from "./heads";
import { signerOf } from "./keys";
import { MARK_BYTES, makeMarks } from "./marks";
import { storeHeads } from "./stored-heads";
import type { Head, StoredRow } from "./types";

const MARK = sql.raw(String(MARK_BYTES));

async function storeSeals(tx: Transaction, after: number, rows: StoredRow[], hashes: string[]): Promise<void> {
  const ids = `{${rows.map(([id]) => id).join(",")}}`;
  await tx.execute(sql`
    insert into ${auditSeals} (position, audit_id, hash, mark)
    select ${after}::bigint + place, id,
      substr(${Buffer.from(hashes.join(""), "hex")}::bytea, (place::int - 1) * 32 + 1, 32),
      substr(${makeMarks(after, hashes)}::bytea, (place::int - 1) * ${MARK} + 1, ${MARK})
    from unnest(${ids}::bigint[]) with ordinality as batch (id, place)`);
}

/** Links the rows to the end of the chain and signs the new end, in one transaction: no seal is ever without a head. */
export async function append(tx: Transaction, end: End, rows: StoredRow[], settledId: number): Promise<Head> {
  const signer = signerOf(runtime().secret);
  const heads: Head[] = [];
  let { position, hash } = end;
  const hashes = rows.map((row, i) => {
    hash = hashLink(hash, ++position, row);
    if (position % BLOCK === 0 && i < rows.length - 1) heads.push(signHead(signer, { ...end, position, hash }));
    return hash;
  });
  const head = signHead(signer, { position, hash, settled_id: settledId });

  if (end.hash === BREAK) {
    runtime().log.error({ position: end.position }, "The end of the audit chain is not as it was signed.");
    // A forged head further on would pass for the newest at every turn.
    await tx.delete(auditHeads).where(gt(auditHeads.block, blockOf(position)));
  }
  if (rows.length) await storeSeals(tx, end.position, rows, hashes);
  await storeHeads(tx, [...heads, head]);
  return head;
}
