import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { joinCluster } from "../server/postgres/cluster";
import { administer } from "./create-database";

/** Unless TEST_DATABASE_URL names a server, starts an embedded cluster and names that. Returns what ends it. */
export async function providePostgres({ fsync = false } = {}): Promise<() => Promise<void>> {
  if (process.env.TEST_DATABASE_URL) return async () => {};
  const folder = mkdtempSync(join(tmpdir(), "holdshort-test-"));
  const cluster = await joinCluster(folder);
  process.env.TEST_DATABASE_URL = cluster.url;
  // A test that crashes PostgreSQL has a cluster of its own.
  if (!fsync) await administer("alter system set fsync = off", "select pg_reload_conf()");
  return async () => {
    await cluster.leave();
    rmSync(folder, { recursive: true, force: true });
  };
}
