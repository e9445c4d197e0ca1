import { join } from "node:path";
import type { DestinationStream } from "pino";
import { MIGRATIONS_FOLDER } from "@/bin/package-root";
import { isPooled } from "@/db/client";
import { migrate } from "@/db/migrate";
import { claimDatabase } from "@/lib/base/keyring/claim-database";
import { otherInstallSecrets } from "@/lib/base/keyring/install-secrets";
import { storedFingerprint } from "@/lib/base/keyring/stored-fingerprint";
import { closeRuntime, openRuntime } from "@/lib/base/runtime";
import { keptSecret, readSecrets, requireSecret } from "@/server/process/data-folder";
import { Failure, reasonOf } from "@/server/process/failure";
import type { Lifetime } from "@/server/process/lifetime";
import type { Settings } from "@/server/process/settings";
import { joinCluster } from "./postgres/cluster";

export const FIND_THE_SECRET =
  "The database was set up with a secret, and no other will do. Restore that file from a copy, or set HOLDSHORT_SECRET " +
  "to what it held. If the install's data folder is elsewhere, set HOLDSHORT_DATA_DIR.";

/** One is made only for a database that is tied to none. Whoever ties it has written the file first. */
const generatedInstallSecret = async (folder: string): Promise<string> =>
  (await storedFingerprint()) ? requireSecret(folder, "secret", FIND_THE_SECRET) : keptSecret(folder, "secret");

/** Reaches the database, migrates it and opens the runtime. Returns how many migrations were applied. */
export async function openInstall(
  lifetime: Lifetime,
  settings: Settings,
  { anySecret, ...options }: { publicUrl: string; logTo?: DestinationStream; anySecret?: boolean },
): Promise<number> {
  const { dataFolder, rateLimit, bounds, sso, model } = settings;

  let { databaseUrl } = settings;
  if (!databaseUrl) {
    const cluster = await joinCluster(dataFolder, lifetime.stopping);
    lifetime.defer(cluster.leave);
    databaseUrl = cluster.url;
  }

  const applied = await migrate(databaseUrl, MIGRATIONS_FOLDER).catch((error) => {
    throw new Failure(
      `Cannot use the database in ${settings.databaseUrl ? "DATABASE_URL" : dataFolder}: ${reasonOf(error)}.`,
    );
  });

  const pooled = await isPooled(databaseUrl);
  const opened = openRuntime({ ...options, databaseUrl, pooled, secret: "", rateLimit, bounds, sso, model });
  lifetime.defer(closeRuntime);
  const secret = settings.secret ?? (await generatedInstallSecret(dataFolder));
  opened.secret = secret;
  otherInstallSecrets().offered = () =>
    settings.secret ? [secret, settings.previousSecret ?? secret] : readSecrets(dataFolder);
  if (!anySecret && !(await claimDatabase())) {
    const source = settings.secret ? "HOLDSHORT_SECRET" : join(dataFolder, "secret");
    throw new Failure(
      `The database was set up with another secret than the one in ${source}. ` +
        `Set HOLDSHORT_SECRET to that one, which is in the file "secret" of its data folder if it was generated. ` +
        "To change it, keep the old one in HOLDSHORT_PREVIOUS_SECRET until `holdshort secret rotate` has run.",
    );
  }
  return applied;
}
