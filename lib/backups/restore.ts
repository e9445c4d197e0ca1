import { sql } from "drizzle-orm";
import type { MigrationMeta } from "drizzle-orm/migrator";
import { type Client, dropSchema, listTables, namesIn, quoted, readSequences } from "@/db/catalog";
import { connect, type Transaction } from "@/db/client";
import { applyWithin, latestApplied, MIGRATION_LOCK } from "@/db/migrate";
import { renewHead, SEALER_LOCK } from "@/lib/audit/chain/end";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { bypassCaches } from "@/lib/base/cache";
import { Refusal } from "@/lib/base/errors";
import { followInstallSecret } from "@/lib/base/keyring/claim-database";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { NEWER, unusable } from "./format";
import { advanceSequences, loadRows } from "./load";
import { prepareForCopy } from "./prepare-for-copy";
import type { Backup } from "./read";
import { reopenUnclaimed } from "./reopen";

const LOCK_TRIES = 10;
const DEADLOCK = "40P01";
const LOCK_TIMED_OUT = "55P03";

export interface RestoreOptions {
  migrations: MigrationMeta[];
  /** Allows it on an install that holds data. */
  replace?: boolean;
  signal?: AbortSignal;
}

export interface Restored {
  checksum: string;
  made_at: string;
  replaced: boolean;
  decided: number;
  pending: number;
}

/** The migrations that a backup's database had, and those that came later. */
export function splitMigrations({ file, migration }: Backup, migrations: MigrationMeta[]) {
  const count = migrations.findIndex(({ folderMillis }) => folderMillis === migration) + 1;
  if (count > 0) return { had: migrations.slice(0, count), later: migrations.slice(count) };
  const isNewer = migrations.every(({ folderMillis }) => folderMillis < migration);
  throw unusable(file, isNewer ? NEWER : "was made by a build of Holdshort whose migrations this one does not have");
}

/** A first start writes audit rows and a setup link, which nobody would miss. */
async function holdsData(client: Client, replace: boolean): Promise<boolean> {
  const rows = await client`
    select from users union all select from agents union all select from policies union all select from channels limit 1`;
  if (rows.length === 0 || replace) return rows.length > 0;
  throw new Refusal("conflict", "This install holds data. To discard it for the backup's, add --replace.");
}

/** Running replicas take these tables in any order, so PostgreSQL may pick this transaction to give way. */
async function lockOthersOut(tx: Transaction, tables: string[]): Promise<void> {
  await tx.$client`set local lock_timeout = '20s'`;
  for (let tries = 1; ; tries++) {
    try {
      await tx.transaction((attempt) => attempt.$client.unsafe(`lock table ${quoted(...tables)}`));
      return;
    } catch (error) {
      const { code } = error as { code?: string };
      if (code !== DEADLOCK && code !== LOCK_TIMED_OUT) throw error;
      if (code === LOCK_TIMED_OUT || tries === LOCK_TRIES)
        throw new Refusal(
          "conflict",
          "Something keeps the database busy, such as a backup. Try again when it is done.",
        );
    }
  }
}

/**
 * The statements that replicas have prepared name types which are now gone, so they are made to connect anew. A
 * connection that holds a shared advisory lock only keeps the embedded PostgreSQL up, and stays.
 */
const disconnectReplicas = (client: Client) => client`
  select pg_terminate_backend(pid) from pg_stat_activity
  where datname = current_database() and usename = current_user and pid <> pg_backend_pid()
    and backend_type = 'client backend'
    and pid not in (select pid from pg_locks where locktype = 'advisory' and mode = 'ShareLock')`;

/**
 * Loads a backup into a migrated database, in one transaction. Running replicas wait
 * for it. A backup of an older release is loaded into the tables of its day, which are then migrated.
 */
export async function restoreBackup(actor: Actor, backup: Backup, options: RestoreOptions): Promise<Restored> {
  authorize(actor, "install.configure");
  const { migrations, replace = false, signal } = options;
  const { had, later } = splitMigrations(backup, migrations);
  const names = namesIn(migrations);
  const { db, databaseUrl } = runtime();
  // Asked before the locks too, so that a refusal holds up nobody.
  await holdsData(db.$client, replace);

  async function restore(tx: Transaction): Promise<Restored> {
    const client = tx.$client;
    await prepareForCopy(client);
    await client`select pg_advisory_xact_lock(${MIGRATION_LOCK})`;
    await tx.execute(sql`select pg_advisory_xact_lock(${SEALER_LOCK})`);
    if ((await latestApplied(client)) !== migrations.at(-1)?.folderMillis)
      throw new Refusal("conflict", "Another version of Holdshort has migrated the database meanwhile.");
    await lockOthersOut(
      tx,
      (await listTables(client, names)).map(({ table }) => table),
    );
    const replaced = await holdsData(client, replace);
    const sequences = await readSequences(client, names);

    if (later.length) {
      await dropSchema(client, names);
      await applyWithin(client, had);
    }
    const tables = await listTables(client, names);
    const checksum = await loadRows(client, backup, tables, signal);
    await advanceSequences(client, backup.sequences, sequences);
    await applyWithin(client, later);
    await client.unsafe(`analyze ${quoted(...(await listTables(client, names)).map(({ table }) => table))}`);

    await followInstallSecret(tx);
    await renewHead(tx);
    bypassCaches();
    const { made_at } = backup;
    const data = { checksum, made_at, replaced, ...(await reopenUnclaimed(tx, actor, made_at)) };
    await recordAudit(tx, actor, { action: "backup.restored", data });
    signal?.throwIfAborted();
    if (later.length) await disconnectReplicas(client);
    return data;
  }
  // It prepares no statement, as behind a pooler, since the tables may change under it.
  const own = connect(databaseUrl, { pooled: true });
  return own.transaction(restore, { isolationLevel: "read committed" }).finally(() => own.$client.end({ timeout: 1 }));
}
