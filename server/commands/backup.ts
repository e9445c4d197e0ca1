import { join } from "node:path";
import { MIGRATIONS_FOLDER } from "@/bin/package-root";
import { readMigrations } from "@/db/migrate";
import { createBackup } from "@/lib/backups/create";
import { type Backup, checkBackup, openBackup } from "@/lib/backups/read";
import { restoreBackup, splitMigrations } from "@/lib/backups/restore";
import { isRefusal } from "@/lib/base/errors";
import { claimDatabase, fingerprintOf } from "@/lib/base/keyring/claim-database";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { plural } from "@/lib/base/text";
import { readSecret } from "@/server/process/data-folder";
import { Failure, reasonOf } from "@/server/process/failure";
import { loadSettings, type Settings } from "@/server/process/settings";
import { type OutputFlags, requireInstall, withInstall } from "./with-install";

const secretSource = ({ secret, dataFolder }: Settings) => (secret ? "HOLDSHORT_SECRET" : join(dataFolder, "secret"));

const failAs = (lead: string) => (error: unknown) => {
  throw isRefusal(error) ? error : new Failure(`${lead}: ${reasonOf(error)}.`);
};

export function backup(file: string, { encrypt, json }: OutputFlags & { encrypt: boolean }): Promise<void> {
  const settings = loadSettings();
  const isPiped = file === "-";
  const name = isPiped ? "standard output" : file;
  if (isPiped && process.stdout.isTTY)
    throw new Failure("Standard output is a terminal. Redirect it to a file. With `docker compose exec`, add -T.");
  requireInstall();
  return withInstall(
    { json, print: isPiped ? console.error : console.log },
    async ({ stopping }) => {
      const options = { migrations: readMigrations(MIGRATIONS_FOLDER), encrypt, signal: stopping };
      const created = await createBackup(COMMAND_LINE, isPiped ? process.stdout : file, options).catch(
        failAs(`Cannot back up to ${name}`),
      );
      console.error(
        `The secret (${secretSource(settings)}) is not in the backup, and no restore works without it. Keep a copy of it elsewhere.`,
      );
      return { file, ...created };
    },
    ({ bytes, made_at, encrypted }) =>
      `Wrote ${name} (${plural(bytes, "byte")}, ${encrypted ? "encrypted" : "not encrypted"}), which holds the database as of ${made_at}.`,
  );
}

/** A file is read through first. A pipe can be read only once, so damage in it shows later, and undoes the restore. */
async function openWithItsSecret(file: string, settings: Settings): Promise<Backup> {
  const { dataFolder } = settings;
  const isPiped = file === "-";
  const name = isPiped ? "Standard input" : file;
  if (isPiped && process.stdin.isTTY)
    throw new Failure("Standard input is a terminal. Pipe the backup in. With `docker compose exec`, add -T.");
  // It makes no secret, since a new one could never be the backup's.
  const secret = settings.secret ?? readSecret(dataFolder, "secret") ?? undefined;
  const opened = await (isPiped ? openBackup(name, process.stdin, secret) : checkBackup(file, secret)).catch(
    (error) => {
      if (!isRefusal(error) || error.code !== "unauthenticated") throw error;
    },
  );
  if (secret && opened?.secret_fingerprint === fingerprintOf(secret)) return opened;
  const fault = secret ? `was made with another secret than the one in ${secretSource(settings)}` : "needs its secret";
  throw new Failure(
    `${name} ${fault}. A backup does not hold the secret: set HOLDSHORT_SECRET to that of the install it came from, ` +
      `or copy the file "secret" from that install's data folder into ${dataFolder}.`,
  );
}

export async function restore(file: string, { replace, ...flags }: OutputFlags & { replace?: boolean }): Promise<void> {
  const migrations = readMigrations(MIGRATIONS_FOLDER);
  // These are checked before any database is touched or made.
  const checked = await openWithItsSecret(file, loadSettings());
  splitMigrations(checked, migrations);

  return withInstall(
    { ...flags, anySecret: true },
    async ({ stopping }) => {
      const hadThisSecret = await claimDatabase();
      const restored = await restoreBackup(COMMAND_LINE, checked, { migrations, replace, signal: stopping }).catch(
        failAs(`Cannot restore ${file === "-" ? "standard input" : file}`),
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
