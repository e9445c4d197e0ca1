import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import type { Sockets } from "./sockets";

/** graphile-worker cannot be told not to listen. Behind a pooler it would hear nothing, and it polls in any case. */
export function neverListen(client: pg.PoolClient): void {
  client.query = new Proxy(client.query, {
    apply: (query, self, args) =>
      String(args[0]).startsWith("LISTEN ") ? Promise.resolve() : Reflect.apply(query, self, args),
  });
}

/** graphile-worker needs the `pg` driver, which has to be told to read `sslmode` as every other client does. */
export function openJobPool(url: string, max: number, sockets?: Sockets): pg.Pool {
  const connectionString = /[?&]sslmode=/.test(url) ? `${url}&uselibpqcompat=true` : url;
  const pool = new pg.Pool({ connectionString, max, connectionTimeoutMillis: 10_000, stream: sockets?.create });
  // A lost connection is replaced at its next use. Without a listener its error would end the process.
  const ignore = () => {};
  return pool.on("error", ignore).on("connect", (client) => client.on("error", ignore));
}

/** A pool that is ending serves nobody who waits for a connection, and a job's end may be among them. */
export async function closeJobPool(pool: pg.Pool): Promise<void> {
  while (pool.waitingCount > 0) await sleep(5);
  await pool.end();
}
