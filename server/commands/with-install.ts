import { existsSync } from "node:fs";
import { readNote } from "../data-folder";
import { localUrl } from "../http/listen";
import { withLifetime } from "../lifetime";
import { openInstall } from "../open-install";
import { loadSettings } from "../settings";

export interface OutputFlags {
  json?: boolean;
}

/**
 * Runs a short command against the database, whether or not the server is running, and prints its result.
 * Standard output gets the result alone.
 */
export function withInstall<Result>(
  { json }: OutputFlags,
  work: (install: { migrationsApplied: number }) => Promise<Result>,
  describe: (result: Result) => string,
): Promise<void> {
  const settings = loadSettings();
  const { dataFolder, databaseUrl, host, port } = settings;
  // Usually the command was run in the wrong folder, and what it makes would be unknown to the server.
  if (!databaseUrl && !existsSync(dataFolder))
    console.error(`Starting a new install in ${dataFolder}. To use another, set HOLDSHORT_DATA_DIR or DATABASE_URL.`);

  return withLifetime(async (lifetime) => {
    const publicUrl = settings.publicUrl ?? readNote(dataFolder, "address") ?? localUrl(host, port);
    const migrationsApplied = await openInstall(lifetime, settings, { publicUrl, logTo: process.stderr });
    lifetime.stopping.throwIfAborted();
    const result = await work({ migrationsApplied });
    console.log(json ? JSON.stringify(result) : describe(result));
  });
}
