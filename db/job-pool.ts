import pg from "pg";
import type { Sockets } from "./sockets";

/** graphile-worker needs the `pg` driver, which has to be told to read `sslmode` as every other client does. */
export function openJobPool(url: string, max: number, sockets?: Sockets): pg.Pool {
  const connectionString = /[?&]sslmode=/.test(url) ? `${url}&uselibpqcompat=true` : url;
  const pool = new pg.Pool({ connectionString, max, connectionTimeoutMillis: 10_000, stream: sockets?.create });
  // A lost connection is replaced at its next use. Without a listener its error would end the process.
  const ignore = () => {};
  return pool.on("error", ignore).on("connect", (client) => client.on("error", ignore));
}
