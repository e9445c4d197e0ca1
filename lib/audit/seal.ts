import { and, eq, gt, lte, notExists, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { audit, auditSeals, sealerProgress } from "@/db/schema";
import { repeat } from "@/lib/repeat";
import { processState, runtime } from "@/lib/runtime";

const SEAL_MS = 100;
const BATCH = 5000;

const NEWEST_ID = sql`(select coalesce(max(id), 0) from ${audit})`;
const SETTLED_ID = sql`coalesce((select settled_id from ${sealerProgress}), 0)`;
const LAST_POSITION = sql`(select coalesce(max(position), 0) from ${auditSeals})`;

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

async function findUnsealed(tx: Transaction, afterId: number, upToId: number): Promise<number[]> {
  // The bounds are repeated for the seals, which keeps the plan from reading all of them.
  const seal = tx
    .select()
    .from(auditSeals)
    .where(and(eq(auditSeals.auditId, audit.id), gt(auditSeals.auditId, afterId)));
  const rows = await tx
    .select({ id: audit.id })
    .from(audit)
    .where(and(gt(audit.id, afterId), lte(audit.id, upToId), notExists(seal)))
    .orderBy(audit.id)
    .limit(BATCH);
  return rows.map(({ id }) => id);
}

async function append(tx: Transaction, ids: number[]): Promise<void> {
  await tx.execute(sql`
    insert into ${auditSeals} (position, audit_id)
    select ${LAST_POSITION} + place, id from unnest(${`{${ids.join(",")}}`}::bigint[]) with ordinality as batch (id, place)`);
}

/** Returns whether more rows are waiting. The lock lasts for the transaction only, so it works through a pooler. */
async function sealBatch(tx: Transaction): Promise<boolean> {
  const [turn] = await tx.execute(sql`select pg_try_advisory_xact_lock(hashtext('holdshort sealer')) as taken`);
  if (!turn?.taken) return false;

  const now = await sight(tx);
  const ids = await findUnsealed(tx, now.settledId, now.newestId);
  if (ids.length) await append(tx, ids);

  const settledId = Math.min(finalUpTo(now), ids[BATCH - 1] ?? now.newestId);
  if (settledId > now.settledId)
    await tx
      .insert(sealerProgress)
      .values({ settledId })
      .onConflictDoUpdate({ target: sealerProgress.id, set: { settledId } });
  return ids.length === BATCH;
}

/** Gives committed audit rows their places, unless another replica is doing so. Idle, it costs two index look-ups. */
export async function seal(stopping?: AbortSignal): Promise<void> {
  const { db } = runtime();
  const [work] = await db.execute(sql`select ${NEWEST_ID} > ${SETTLED_ID} as due`);
  let due = Boolean(work?.due);
  // Each statement must see what was committed before it began, whatever the database's default.
  while (due && !stopping?.aborted) due = await db.transaction(sealBatch, { isolationLevel: "read committed" });
}

export function startSealing(): () => Promise<void> {
  const stopping = new AbortController();
  const stop = repeat("the sealer", SEAL_MS, () => seal(stopping.signal));
  return () => {
    stopping.abort();
    return stop();
  };
}
