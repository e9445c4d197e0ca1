import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { joinCluster } from "@/server/postgres/cluster";

/** Tests make their databases on TEST_DATABASE_URL, or on an embedded cluster that lasts for the run. */
export default async function setup(project) {
  const folder = process.env.TEST_DATABASE_URL ? undefined : mkdtempSync(join(tmpdir(), "holdshort-test-"));
  const cluster = folder && (await joinCluster(folder));
  if (cluster) process.env.TEST_DATABASE_URL = cluster.url;
  project.provide("postgresUrl", process.env.TEST_DATABASE_URL);
  return async () => {
    if (!cluster) return;
    await cluster.leave();
    rmSync(folder, { recursive: true, force: true });
  };
}
