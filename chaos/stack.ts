import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort } from "@/server/postgres/cluster";
import type { Lifetime } from "@/server/process/lifetime";
import { createInstall } from "@/test/server";
import { startDatabase } from "./database";
import { startNginx, startPgBouncer } from "./proxies";

export type Stack = Awaited<ReturnType<typeof startStack>>;

/** Below the range from which outgoing connections take their ports, so none can take it while its owner is dead. */
const lastingPort = () => freePort(20_000 + Math.floor(Math.random() * 10_000));

/** nginx, two replicas of the production build, PgBouncer and PostgreSQL, all on loopback. Their logs go in `folder`. */
export async function startStack(lifetime: Lifetime, folder: string) {
  const database = await startDatabase(lifetime, folder, await lastingPort());
  const poolerPort = await lastingPort();
  const pooler = await startPgBouncer(lifetime, folder, poolerPort, database);

  const port = await lastingPort();
  const url = `http://127.0.0.1:${port}`;
  const secret = randomBytes(32).toString("hex");
  const env = { DATABASE_URL: database.urlOf(poolerPort), HOLDSHORT_SECRET: secret, HOLDSHORT_URL: url };
  // `embedded` only keeps it from making a database of its own.
  const install = await createInstall({ embedded: true, env });
  lifetime.defer(install.remove);
  // They start together on an empty database, so they race to migrate it through the pooler.
  const replicas = await Promise.all([1, 2].map(async () => install.serve({ port: await lastingPort() })));
  lifetime.defer(async () => {
    // One that has hung would not stop when asked, and the run must still end and leave its logs.
    await Promise.all(replicas.map((replica) => replica.kill()));
    for (const [index, { log }] of replicas.entries()) writeFileSync(join(folder, `replica-${index + 1}.log`), log);
  });

  const hosts = replicas.map((replica) => new URL(replica.url).host);
  await startNginx(lifetime, folder, port, hosts);
  return { url, secret, database, pooler, install, replicas };
}
