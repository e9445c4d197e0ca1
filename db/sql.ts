// A pool of connections, and plain SQL on it. The query builder in client.ts sends its statements through here too.
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import type { ConnectionOptions } from "./connection";
import { connectionClass } from "./endpoint";
import { type Listener, listenOn } from "./listen";
import { type Queries, queriesOver, type Statement, withCode } from "./query";
import { createSockets, type Sockets } from "./sockets";
import { OUTDATED_STATEMENT, runTransaction, spoilsConnection, type TransactionSql } from "./transaction";

export interface SqlOptions extends Omit<ConnectionOptions, "onSocket"> {
  /** How many connections it may open. With one, the default, a session's state lasts from query to query. */
  max?: number;
  /** Whether it may prepare statements, which a pooler would lose. */
  prepare?: boolean;
  /** A connection is replaced after this long. Without it, never. */
  lifetimeSeconds?: number;
  sockets?: Sockets;
  /** Is called when a connection has closed, for any reason. */
  onClose?(): void;
}

export interface Sql extends Queries {
  /** Runs `work` in a transaction. `mode` is what follows `begin`, such as an isolation level. */
  begin<Result>(work: (sql: TransactionSql) => Promise<Result>, mode?: string): Promise<Result>;
  listen(topic: string, heard: (payload: string) => void): Promise<Listener>;
  notify(topic: string, payload: string): Promise<unknown>;
  connectionCount(): number;
  /** Lets the queries finish for up to `timeout` seconds, and then fails them. */
  end(options?: { timeout?: number }): Promise<void>;
}

/** A pool that is ending serves nobody who waits for a connection, so they are served first. */
export async function drain(pool: pg.Pool): Promise<void> {
  while (pool.waitingCount > 0) await sleep(5);
  await pool.end();
}

export function openSql(url: string, options: SqlOptions = {}): Sql {
  const { max = 1, prepare = false, lifetimeSeconds, sockets, onClose } = options;
  const own = createSockets();
  const closing = new AbortController();
  function onSocket(socket: Socket): void {
    own.add(socket);
    sockets?.add(socket);
  }
  const Client = connectionClass(url, { ...options, onSocket });
  const pool = new pg.Pool({ Client, max, idleTimeoutMillis: 0, maxLifetimeSeconds: lifetimeSeconds });
  // The pool has dropped the idle connection whose error this is.
  pool.on("error", () => {}).on("remove", () => onClose?.());

  const checkOut = () => pool.connect().catch((error) => Promise.reject(withCode(error)));

  /** `pool.query` would close the connection after any error, even a broken constraint. */
  async function send(statement: Statement, triesLeft = max): Promise<pg.QueryResult> {
    const connection = await checkOut();
    try {
      const result = await connection.query(statement);
      connection.release();
      return result;
    } catch (error) {
      const failure = withCode(error);
      connection.release(spoilsConnection(failure));
      if (statement.name && failure.code === OUTDATED_STATEMENT && triesLeft > 0) return send(statement, triesLeft - 1);
      throw failure;
    }
  }

  async function close(timeout: number): Promise<void> {
    closing.abort();
    const done = new AbortController();
    const late = sleep(timeout * 1000, null, { signal: done.signal });
    await Promise.race([drain(pool).then(own.closed), late]);
    done.abort();
    own.cut();
  }
  let closed: Promise<void> | undefined;

  const queries = queriesOver(send, prepare);
  return Object.assign(queries, {
    begin: async <Result>(work: (sql: TransactionSql) => Promise<Result>, mode = "") =>
      runTransaction(await checkOut(), { mode, mayPrepare: prepare }, work),
    listen: (topic: string, heard: (payload: string) => void) =>
      listenOn(() => new Client(), closing.signal, topic, heard),
    notify: (topic: string, payload: string) => queries`select pg_notify(${topic}, ${payload})`,
    connectionCount: () => pool.totalCount,
    end({ timeout = 5 } = {}) {
      closed ??= close(timeout);
      return closed;
    },
  });
}
