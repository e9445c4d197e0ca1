import { once } from "node:events";
import { existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "@/server/process/failure";
import { accountFor, handOver, spawnOn } from "./account";
import { lastComplaint } from "./log";
import { findPrograms } from "./programs";

export const SUPERUSER = "holdshort";

/** The first that the machine has. Under plain C, a search would ignore case only in ASCII. */
const LOCALES = ["C.UTF-8", "en_US.UTF-8", "C"];

/** The cluster is made aside and then moved into place, so that a crash or a race never leaves half of one. */
export async function createCluster(cluster: string, password: string, log: string): Promise<void> {
  const account = accountFor(cluster);
  const initdb = join(findPrograms(account), "initdb");
  const draft = mkdtempSync(`${cluster}-draft-`);
  try {
    writeFileSync(join(draft, "password"), password, { mode: 0o600 });
    handOver(draft, account);
    for (const locale of LOCALES) {
      const args = (path: string) => [
        `--pgdata=${path}/cluster`,
        `--pwfile=${path}/password`,
        `--username=${SUPERUSER}`,
        `--locale=${locale}`,
        "--encoding=UTF8",
        "--auth=scram-sha-256",
        "--no-instructions",
      ];
      const [code] = await once(spawnOn(draft, account, initdb, args, log), "exit");
      if (code === 0) return renameSync(join(draft, "cluster"), cluster);
    }
    throw new Failure(`Cannot create the embedded database: ${lastComplaint(log)}. See ${log}.`);
  } catch (error) {
    if (!existsSync(join(cluster, "PG_VERSION"))) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
