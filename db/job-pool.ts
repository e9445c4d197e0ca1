import pg from "pg";
import { connectionSettings } from "./connection-settings";
import { connectionClass } from "./endpoint";
import type { Sockets } from "./sockets";
import { drain } from "./sql";

/** graphile-worker cannot be told not to listen. Behind a pooler it would hear nothing, and it polls in any case. */
export function neverListen(client: pg.PoolClient): void {
  client.query = new Proxy(client.query, {
    apply: (query, self, args) =>
      String(args[0]).startsWith("LISTEN ") ? Promise.resolve() : Reflect.apply(query, self, args),
  });
}

/** graphile-worker takes a pool of `pg` itself. */
export function openJobPool(
  url: string,
  max: number,
  { pooled = false, sockets }: { pooled?: boolean; sockets?: Sockets } = {},
): pg.Pool {
  const Client = connectionClass(url, { settings: connectionSettings(pooled), onSocket: sockets?.add });
  const ignore = () => {};
  // graphile-worker prints a warning unless the pool has a listener for each of these events.
  return new pg.Pool({ Client, max }).on("error", ignore).on("connect", ignore);
}

/** A job's end may be waiting for a connection, and must still be stored. */
export const closeJobPool = drain;
