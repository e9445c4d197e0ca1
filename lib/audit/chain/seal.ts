import { sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { audit, auditSeals, sealerProgress } from "@/db/schema";
import { followInstallSecret } from "@/lib/base/keyring/claim-database";
import { logFailure } from "@/lib/base/log-failure";
import { repeat } from "@/lib/base/repeat";
import { processState, runtime } from "@/lib/base/runtime";
import { append } from "./append";
import { findEnd, SEALER_LOCK, sealerMemory } from "./end";
import { BREAK, STORED_ROW, toStoredRow } from "./hash";
import type { Head, StoredRow } from "./types";

const SEAL_MS = 100;
const LEAVING_MS = 1000;
const BATCH = 5000;

export const LAST_DRAWN_ID = sql`coalesce(pg_sequence_last_value('audit_id_seq'), 0)`;
// A row with an id that was never drawn is not Holdshort's, and would settle every id below it.
const NEWEST_ID = sql`(select coalesce(max(id), 0) from ${audit} where id <= (select ${LAST_DRAWN_ID}))`;
const SETTLED_ID = sql`coalesce((select settled_id from ${sealerProgress}), 0)`;

/** The highest committed id at one moment, and the transactions that could then still commit a lower one. */
interface Sighting {
  newestId: number;
  writers: string[];
}

/**
 * An insert takes its lock on the table before it draws its id, and holds it until its transaction has ended. So
 * the holders of that lock are all that can fill a gap, and no other transaction matters, however long it runs.
 */
async function sight(tx: Transaction): Promise<Sighting & { settledId: number }> {
  const [row] = await tx.execute<{ newest: string; settled: string; writers: string[] }>(sql`
    select ${NEWEST_ID} as newest, ${SETTLED_ID} as settled, array(
      select virtualtransaction from pg_locks
      where relation = 'audit'::regclass and mode = 'RowExclusiveLock'
        and database = (select oid from pg_database where datname = current_database())
    ) as writers`);
  return { newestId: Number(row?.newest), settledId: Number(row?.settled), writers: row?.writers ?? [] };
}

/** The id up to which nothing more can commit. Under steady load there is always a writer, so it looks back. */
function finalUpTo(now: Sighting): number {
  const state = processState<{ earlier?: Sighting }>("sealer", () => ({}));
  const { earlier = now } = state;
  const stillWriting = earlier.writers.some((writer) => now.writers.includes(writer));
  state.earlier = stillWriting ? earlier : now;
  if (now.writers.length === 0) return now.newestId;
  // Ids go back only when the database is restored, and what was seen before then says nothing.
  return stillWriting || earlier.newestId > now.newestId ? 0 : earlier.newestId;
}

async function findUnsealed(tx: Transaction, afterId: number, upToId: number): Promise<StoredRow[]> {
  // `offset 0` keeps each seal a look-up in the index, whatever the planner believes about the tables.
  const rows = await tx.execute(sql`
    select ${STORED_ROW} from ${audit}
    where audit.id > ${afterId} and audit.id <= ${upToId}
      and not exists (select from ${auditSeals} where audit_id = audit.id offset 0)
    order by audit.id limit ${sql.raw(String(BATCH))}`);
  return rows.map(toStoredRow);
}

/** `due` if more rows are waiting. The lock lasts for the transaction only, so it works through a pooler. */
async function sealBatch(tx: Transaction): Promise<{ due: boolean; head?: Head }> {
  // With no statistics on a backlog, the planner would sort all of it for every batch instead of walking the index.
  const [turn] = await tx.execute(sql`
    select pg_try_advisory_xact_lock(${SEALER_LOCK}) as taken,
      set_config('enable_sort', 'off', true), set_config('jit', 'off', true)`);
  if (!turn?.taken) return { due: false };

  await followInstallSecret(tx);
  const end = await findEnd(tx);
  const now = await sight(tx);
  // Only the signed bound counts: a row that turns up below it was slipped in, and is never sealed.
  const rows = await findUnsealed(tx, end.settled_id, now.newestId);
  const reached = Math.min(finalUpTo(now), Number(rows[BATCH - 1]?.[0] ?? now.newestId));
  const settledId = Math.max(reached, end.settled_id);

  if (settledId > now.settledId)
    await tx
      .insert(sealerProgress)
      .values({ settledId })
      .onConflictDoUpdate({ target: sealerProgress.id, set: { settledId } });
  if (!rows.length && (settledId === end.settled_id || end.hash === BREAK)) return { due: false };
  return { due: rows.length === BATCH, head: await append(tx, end, rows, settledId) };
}

/** Links committed audit rows into the chain, unless another replica is doing so. Idle, it costs two index look-ups. */
export async function seal(stopping?: AbortSignal): Promise<void> {
  const { db } = runtime();
  const [work] = await db.execute(sql`select ${NEWEST_ID} > ${SETTLED_ID} as due`);
  let due = Boolean(work?.due);
  while (due && !stopping?.aborted) {
    // Each statement must see what was committed before it began, whatever the database's default.
    const batch = await db.transaction(sealBatch, { isolationLevel: "read committed" });
    if (batch.head) sealerMemory().head = batch.head;
    due = batch.due;
  }
}

/** For a process that is about to end, and may be the only one. It does not stay to work off a backlog. */
export const sealBeforeLeaving = (): Promise<void> =>
  seal(AbortSignal.timeout(LEAVING_MS)).catch((error) => logFailure("the sealer", error));

export function startSealing(): () => Promise<void> {
  const stop = repeat("the sealer", SEAL_MS, seal);
  return async () => {
    await stop();
    await sealBeforeLeaving();
  };
}
