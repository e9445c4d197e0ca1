import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { sessionSettings } from "./session";
import type { Sockets } from "./sockets";

/** graphile-worker cannot be told not to listen. Behind a pooler it would hear nothing, and it polls in any case. */
export function neverListen(client: pg.PoolClient): void {
  client.query = new Proxy(client.query, {
    apply: (query, self, args) =>
      String(args[0]).startsWith("LISTEN ") ? Promise.resolve() : Reflect.apply(query, self, args),
  });
}

/** graphile-worker needs the `pg` driver, which has to be told to read `sslmode` as every other client does. */
export function openJobPool(
  url: string,
  max: number,
  { pooled = false, sockets }: { pooled?: boolean; sockets?: Sockets } = {},
): pg.Pool {
  const connectionString = /[?&]sslmode=/.test(url) ? `${url}&uselibpqcompat=true` : url;
  // A lost connection is replaced at its next use. Without a listener its error would end the process.
  const ignore = () => {};
  const setSession = (client: pg.ClientBase) =>
    client
      .on("error", ignore)
      .query("select set_config(key, value, false) from json_each_text($1)", [sessionSettings(pooled)]);
  const options = { connectionString, max, connectionTimeoutMillis: 10_000, stream: sockets?.create };
  // graphile-worker prints a warning unless the pool has a listener for each of these events.
  return new pg.Pool({ ...options, onConnect: setSession }).on("error", ignore).on("connect", ignore);
}

/** A pool that is ending serves nobody who waits for a connection, and a job's end may be among them. */
export async function closeJobPool(pool: pg.Pool): Promise<void> {
  while (pool.waitingCount > 0) await sleep(5);
  await pool.end();
}
