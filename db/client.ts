// drizzle builds the queries, and sql.ts sends them. drizzle's own adapter for `pg` is not used: it loses a connection
// whenever `begin` fails, hides an error behind a failed rollback, and takes a rolled-back commit for a success.
import { PgDialect, type PgTransactionConfig } from "drizzle-orm/pg-core";
import { drizzle, type PgRemoteDatabase } from "drizzle-orm/pg-proxy";
import { readAddress } from "./address";
import { connectionSettings } from "./connection-settings";
import { connectionClass } from "./endpoint";
import type { Queries } from "./query";
import type { Sockets } from "./sockets";
import { openSql, type Sql } from "./sql";
import type { TransactionSql } from "./transaction";

/**
 * Whether a pooler such as PgBouncer stands in between, which may lose a connection's prepared statements.
 * A pooler gives each client a process id of its own making, and PostgreSQL gives the true one.
 */
export async function isPooled(url: string): Promise<boolean> {
  const connection = await new (connectionClass(url))().connect();
  const { rows } = await connection.query("select pg_backend_pid() as pid").finally(() => connection.end());
  return readAddress(url).pooled || rows[0].pid !== (connection as unknown as { processID: number }).processID;
}

/** PostgreSQL then frees the locks of a replica that has vanished in 25 seconds, not two hours. A pooler refuses these. */
const KEEP_ALIVE = { tcp_keepalives_idle: "10", tcp_keepalives_interval: "5", tcp_keepalives_count: "3" };

/** In a long history PostgreSQL overrates some lists, and would spend seconds compiling a query of milliseconds. */
const NO_JIT = { jit: "off" };

type Builder = Omit<PgRemoteDatabase, "transaction">;

export interface Database extends Builder {
  $client: Sql;
  transaction<Result>(work: (tx: Transaction) => Promise<Result>, config?: PgTransactionConfig): Promise<Result>;
}

export interface Transaction extends Builder {
  $client: TransactionSql;
  /** A savepoint. */
  transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result>;
}

/** For reads that may run inside or outside a transaction. */
export type Queryable = Database | Transaction;

const dialect = new PgDialect({ casing: "snake_case" });

const builderOver = (sql: Queries): Builder =>
  drizzle(
    async (text, values, method) => ({ rows: await (method === "all" ? sql.arrays : sql.unsafe)(text, values) }),
    {},
    () => dialect,
  );

function transactionOver(sql: TransactionSql): Transaction {
  const transaction: Transaction["transaction"] = (work) => sql.begin(() => work(tx));
  const tx = Object.assign(builderOver(sql), { $client: sql, transaction });
  return tx;
}

export function connect(url: string, { pooled = false, sockets }: { pooled?: boolean; sockets?: Sockets } = {}) {
  const settings = { ...connectionSettings(pooled), ...(!pooled && { ...KEEP_ALIVE, ...NO_JIT }) };
  const sql = openSql(url, { max: 10, prepare: !pooled, lifetimeSeconds: 3600, settings, sockets });
  // The session's default isolation cannot be set through a pooler, so each transaction names its own.
  const transaction: Database["transaction"] = (work, { isolationLevel = "read committed", accessMode = "" } = {}) =>
    sql.begin((inner) => work(transactionOver(inner)), `isolation level ${isolationLevel} ${accessMode}`);
  const db: Database = Object.assign(builderOver(sql), { $client: sql, transaction });
  return db;
}
