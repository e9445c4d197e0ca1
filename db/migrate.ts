import { type MigrationMeta, readMigrationFiles } from "drizzle-orm/migrator";
import { Logger, runMigrations } from "graphile-worker";
import { isPooled } from "./client";
import { connectionSettings, findSettingFault, SPELLING } from "./connection-settings";
import { openJobPool } from "./job-pool";
import type { Queries } from "./query";
import { openSql, type Sql } from "./sql";

export const OLDEST_POSTGRES = 15;
export const MIGRATION_LOCK = 0x686f_6c64;

async function requireSuitable(client: Queries): Promise<void> {
  const [server] = await client<{ major: number; encoding: string }[]>`
    select current_setting('server_version_num')::int / 10000 as major, current_setting('server_encoding') as encoding`;
  if (server && server.major < OLDEST_POSTGRES)
    throw new Error(`it runs PostgreSQL ${server.major}, and Holdshort needs ${OLDEST_POSTGRES} or later`);
  if (server && server.encoding !== "UTF8")
    throw new Error(`its encoding is ${server.encoding}, and Holdshort needs UTF8`);
}

/** drizzle knows a migration by the time at which it was generated. */
async function appliedTimes(client: Queries): Promise<number[]> {
  const [table] = await client`select to_regclass('drizzle.__drizzle_migrations') is not null as present`;
  if (!table?.present) return [];
  const rows = await client`select created_at from drizzle.__drizzle_migrations`;
  return rows.map((row) => Number(row.created_at));
}

export const latestApplied = async (client: Queries): Promise<number> => Math.max(0, ...(await appliedTimes(client)));

/** Applies and records migrations as drizzle does, but in the caller's transaction. */
export async function applyWithin(transaction: Queries, migrations: MigrationMeta[]): Promise<void> {
  for (const { sql, hash, folderMillis } of migrations) {
    for (const statement of sql) await transaction.unsafe(statement);
    await transaction`insert into drizzle.__drizzle_migrations (hash, created_at) values (${hash}, ${folderMillis})`;
  }
}

/** A pooler leaves the database's own search path in force, under which a new table might be made in another schema. */
const applyInPublic = (client: Sql, migrations: MigrationMeta[]) =>
  client.begin(async (transaction) => {
    await transaction`select set_config('search_path', ${SPELLING.search_path}, true)`;
    await transaction`create schema if not exists drizzle`;
    await transaction`
      create table if not exists drizzle.__drizzle_migrations (id serial primary key, hash text not null, created_at bigint)`;
    await applyWithin(transaction, migrations);
  });

async function migrateJobs(url: string, pooled: boolean): Promise<void> {
  const pgPool = openJobPool(url, 1, { pooled });
  await runMigrations({ pgPool, logger: new Logger(() => () => {}) }).finally(() => pgPool.end());
}

export const readMigrations = (migrationsFolder: string): MigrationMeta[] => readMigrationFiles({ migrationsFolder });

/** Brings the database up to date and returns how many migrations that took. Replicas may call it together. */
export async function migrate(url: string, migrationsFolder: string): Promise<number> {
  const known = readMigrations(migrationsFolder);
  const pooled = await isPooled(url);
  const client = openSql(url, { max: 2, settings: connectionSettings(pooled) });
  try {
    await requireSuitable(client);
    const fault = await findSettingFault(client);
    if (fault) throw new Error(`${fault.cause}. Run ${fault.statement}, and restart the pooler`);
    // The lock belongs to a transaction on a connection of its own, since a pooler would not keep a session's.
    return await client.begin(async (lock) => {
      await lock`select pg_advisory_xact_lock(${MIGRATION_LOCK})`;
      const latest = await latestApplied(client);
      if (known.every(({ folderMillis }) => folderMillis < latest))
        throw new Error("a newer version of Holdshort has migrated it. Upgrade this copy");
      const due = known.filter(({ folderMillis }) => folderMillis > latest);
      if (due.length) await applyInPublic(client, due);
      await migrateJobs(url, pooled);
      return due.length;
    });
  } finally {
    await client.end({ timeout: 1 });
  }
}
