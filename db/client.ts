import { drizzle } from "drizzle-orm/postgres-js";
import postgres from "postgres";
import { sessionSettings } from "./session";
import type { Sockets } from "./sockets";

/**
 * Whether a pooler such as PgBouncer stands in between, which may lose a connection's prepared statements.
 * A pooler gives each client a process id of its own making, and PostgreSQL gives the true one.
 */
export async function isPooled(url: string): Promise<boolean> {
  const client = postgres(url, { max: 1, prepare: false, connect_timeout: 10, onnotice: () => {} });
  const rows = await client`select pg_backend_pid() as pid`.finally(() => client.end({ timeout: 1 }));
  return rows[0]?.pid !== rows.state.pid;
}

/** PostgreSQL then frees the locks of a replica that has vanished in 25 seconds, not two hours. A pooler refuses these. */
const KEEP_ALIVE = { tcp_keepalives_idle: 10, tcp_keepalives_interval: 5, tcp_keepalives_count: 3 };

/** In a long history PostgreSQL overrates some lists, and would spend seconds compiling a query of milliseconds. */
const NO_JIT = { jit: "off" };

/**
 * PgBouncer takes its server back as soon as one query is answered, and the answer to one that was sent behind it is
 * lost: its caller would wait for ever. So a connection carries one query at a time, and the driver adds none.
 */
const POOLED = { prepare: false, max_pipeline: 1, fetch_types: false };

export function connect(url: string, { pooled = false, sockets }: { pooled?: boolean; sockets?: Sockets } = {}) {
  const client = postgres(url, {
    max: 10,
    connect_timeout: 10,
    // The default grows to 20 seconds, for which queries would go on failing after an outage.
    backoff: 0.1,
    socket: sockets?.connect,
    ...(pooled && POOLED),
    connection: { ...sessionSettings(pooled), ...(!pooled && { ...KEEP_ALIVE, ...NO_JIT }) },
    onnotice: () => {},
  });
  const db = drizzle(client, { casing: "snake_case" });
  if (pooled) {
    // The session's default cannot be set through a pooler, so each transaction names it.
    const begin = db.transaction.bind(db);
    db.transaction = (work, config) => begin(work, { isolationLevel: "read committed", ...config });
  }
  return db;
}

export type Database = ReturnType<typeof connect>;
export type Transaction = Parameters<Parameters<Database["transaction"]>[0]>[0];
/** For reads that may run inside or outside a transaction. */
export type Queryable = Database | Transaction;

/** The driver's own handle on a database or a transaction. */
export const clientOf = (db: Queryable): postgres.Sql => (db._.session as unknown as { client: postgres.Sql }).client;
