import { existsSync } from "node:fs";
import { join } from "node:path";
import { MIGRATIONS_FOLDER } from "@/bin/package-root";
import { readMigrations } from "@/db/migrate";
import { createBackup } from "@/lib/backups/create";
import { type Backup, checkBackup } from "@/lib/backups/read";
import { restoreBackup, splitMigrations } from "@/lib/backups/restore";
import { isRefusal } from "@/lib/base/errors";
import { claimDatabase, fingerprintOf } from "@/lib/base/keyring/claim-database";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { plural } from "@/lib/base/text";
import { readSecret } from "@/server/process/data-folder";
import { Failure, reasonOf } from "@/server/process/failure";
import { loadSettings, type Settings } from "@/server/process/settings";
import { type OutputFlags, withInstall } from "./with-install";

const secretSource = ({ secret, dataFolder }: Settings) => (secret ? "HOLDSHORT_SECRET" : join(dataFolder, "secret"));

const failAs = (lead: string) => (error: unknown) => {
  throw isRefusal(error) ? error : new Failure(`${lead}: ${reasonOf(error)}.`);
};

export function backup(file: string, flags: OutputFlags): Promise<void> {
  const settings = loadSettings();
  if (file === "-") throw new Failure("A backup goes to a file, not to standard output.");
  // Other commands start a new install here. An empty backup would be found out only on the day it is needed.
  if (!settings.databaseUrl && !existsSync(join(settings.dataFolder, "postgres")))
    throw new Failure(`There is no install in ${settings.dataFolder}. Set HOLDSHORT_DATA_DIR or DATABASE_URL.`);
  return withInstall(
    flags,
    async ({ stopping }) => {
      const options = { migrations: readMigrations(MIGRATIONS_FOLDER), signal: stopping };
      const created = await createBackup(COMMAND_LINE, file, options).catch(failAs(`Cannot back up to ${file}`));
      console.error(
        `The secret (${secretSource(settings)}) is not in the backup, and no restore works without it. Keep a copy of it elsewhere.`,
      );
      return created;
    },
    ({ bytes, made_at }) => `Wrote ${file} (${plural(bytes, "byte")}), which holds the database as of ${made_at}.`,
  );
}

/** It makes no secret, since a new one could never be the backup's. */
function requireInstallSecretOf({ file, secret_fingerprint }: Backup, settings: Settings): void {
  const { dataFolder } = settings;
  const secret = settings.secret ?? readSecret(dataFolder, "secret");
  if (secret && fingerprintOf(secret) === secret_fingerprint) return;
  const fault = secret ? `was made with another secret than the one in ${secretSource(settings)}` : "needs its secret";
  throw new Failure(
    `${file} ${fault}. A backup does not hold the secret: set HOLDSHORT_SECRET to that of the install it came from, ` +
      `or copy the file "secret" from that install's data folder into ${dataFolder}.`,
  );
}

export async function restore(file: string, { replace, ...flags }: OutputFlags & { replace?: boolean }): Promise<void> {
  const migrations = readMigrations(MIGRATIONS_FOLDER);
  // All that the file alone can show is checked before any database is touched or made.
  const checked = await checkBackup(file);
  splitMigrations(checked, migrations);
  requireInstallSecretOf(checked, loadSettings());

  return withInstall(
    { ...flags, anySecret: true },
    async ({ stopping }) => {
      const hadThisSecret = await claimDatabase();
      const restored = await restoreBackup(COMMAND_LINE, checked, { migrations, replace, signal: stopping }).catch(
        failAs(`Cannot restore ${file}`),
      );
      if (!hadThisSecret)
        console.error("This database had another secret. Restart any server on it with the backup's.");
      return restored;
    },
    ({ made_at, decided, pending }) =>
      [
        `Restored the database as of ${made_at}.`,
        `Reopened ${plural(decided, "decided review")} and kept ${pending} pending, all marked "may already have run".`,
        "Keys, tokens, passwords and accounts are as they were then: revoke again whatever was revoked since.",
      ].join("\n"),
  );
}
