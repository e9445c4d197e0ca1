import { pipeline } from "node:stream/promises";
import type pg from "pg";
import copyStreams from "pg-copy-streams";
import { type Queries, queriesOver, type Send, withCode } from "./query";

export interface TransactionSql extends Queries {
  /** Runs `work` in a savepoint, so that the transaction outlives its failure. */
  begin<Result>(work: (sql: TransactionSql) => Promise<Result>): Promise<Result>;
  /** The output of a `copy … to stdout`. */
  copyOut(statement: string): AsyncIterable<Buffer>;
  /** Feeds a `copy … from stdin`. */
  copyIn(statement: string, rows: AsyncIterable<Buffer | string>, signal?: AbortSignal): Promise<void>;
}

/** A COPY that was given up still reports the end of its connection, when nobody reads it any more. */
const ignore = () => {};

/** Commits if `work` resolves and rolls back if not. Either way it gives the connection back to its pool. */
export async function runTransaction<Result>(
  connection: pg.PoolClient,
  { mode, mayPrepare }: { mode: string; mayPrepare: boolean },
  work: (sql: TransactionSql) => Promise<Result>,
): Promise<Result> {
  let ended = false;
  let copying = false;
  let firstFailure: unknown;
  let previous: Promise<unknown> = Promise.resolve();

  /** A connection carries one statement at a time, in the order in which they were sent. */
  const send: Send = (statement) => {
    // By now the connection may be in another caller's transaction.
    if (ended) return Promise.reject(new Error("The transaction has ended."));
    const result = previous.then(() => connection.query(statement)).catch((error) => Promise.reject(withCode(error)));
    previous = result.catch((error) => {
      firstFailure ??= error;
    });
    return result;
  };

  function end(text: string) {
    const result = send({ text });
    ended = true;
    return result;
  }

  const sql: TransactionSql = Object.assign(queriesOver(send, mayPrepare), {
    async begin<Inner>(inner: (sql: TransactionSql) => Promise<Inner>): Promise<Inner> {
      await sql`savepoint nested`;
      try {
        const result = await inner(sql);
        await sql`release savepoint nested`;
        return result;
      } catch (error) {
        await sql`rollback to savepoint nested; release savepoint nested`;
        firstFailure = undefined;
        throw error;
      }
    },
    async *copyOut(statement: string) {
      await previous;
      copying = true;
      yield* connection.query(copyStreams.to(statement)).on("error", ignore);
      copying = false;
    },
    async copyIn(statement: string, rows: AsyncIterable<Buffer | string>, signal?: AbortSignal) {
      await previous;
      copying = true;
      await pipeline(rows, connection.query(copyStreams.from(statement)).on("error", ignore), { signal });
      copying = false;
    },
  });

  let reusable = true;
  try {
    await sql.unsafe(`begin ${mode}`);
    const result = await work(sql);
    // If `work` caught a statement's failure, PostgreSQL answers the commit with a rollback and no error.
    if ((await end("commit")).command !== "COMMIT") throw firstFailure;
    return result;
  } catch (error) {
    // A connection in the middle of a COPY takes no statement. Closing it rolls back too.
    reusable = !copying && !ended && (await end("rollback").then(Boolean, () => false));
    ended = true;
    throw error;
  } finally {
    connection.release(!reusable || spoilsConnection(firstFailure));
  }
}

/** "Cached plan must not change result type": a migration has altered a column that a prepared statement selects. */
export const OUTDATED_STATEMENT = "0A000";

/** The server is about to close the connection, or its prepared statements are of no more use. */
export function spoilsConnection(error: unknown): boolean {
  const { code = "", severity } = (error ?? {}) as { code?: string; severity?: string };
  return severity === "FATAL" || /^(08|57P)/.test(code) || code === OUTDATED_STATEMENT;
}
