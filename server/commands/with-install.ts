import { existsSync } from "node:fs";
import { join } from "node:path";
import { sealBeforeLeaving } from "@/lib/audit/chain/seal";
import { readNote } from "@/server/process/data-folder";
import { Failure } from "@/server/process/failure";
import { withLifetime } from "@/server/process/lifetime";
import { loadSettings } from "@/server/process/settings";
import { localUrl } from "../http/listen";
import { openInstall } from "../open-install";

export interface OutputFlags {
  json?: boolean;
}

/** Other commands start a new install where there is none. An empty backup or erasure there would pass for a real one. */
export function requireInstall(): void {
  const { databaseUrl, dataFolder } = loadSettings();
  if (!databaseUrl && !existsSync(join(dataFolder, "postgres")))
    throw new Failure(`There is no install in ${dataFolder}. Set HOLDSHORT_DATA_DIR or DATABASE_URL.`);
}

interface InstallOptions extends OutputFlags {
  sealing?: boolean;
  /** Also opens a database that is tied to another secret. */
  anySecret?: boolean;
  print?: (output: string) => void;
}

/**
 * Runs a short command against the database, whether or not the server is running, and prints its result.
 * Standard output gets the result alone. The audit rows that it wrote are sealed, since no server may be there to.
 */
export function withInstall<Result>(
  { json, sealing = true, anySecret, print = console.log }: InstallOptions,
  work: (install: { migrationsApplied: number; stopping: AbortSignal }) => Promise<Result>,
  describe: (result: Result) => string | null,
): Promise<void> {
  const settings = loadSettings();
  const { dataFolder, databaseUrl, host, port } = settings;
  // Usually the command was run in the wrong folder, and what it makes would be unknown to the server.
  if (!databaseUrl && !existsSync(dataFolder))
    console.error(`Starting a new install in ${dataFolder}. To use another, set HOLDSHORT_DATA_DIR or DATABASE_URL.`);

  return withLifetime(async (lifetime) => {
    const publicUrl = settings.publicUrl ?? readNote(dataFolder, "address") ?? localUrl(host, port);
    const migrationsApplied = await openInstall(lifetime, settings, { publicUrl, logTo: process.stderr, anySecret });
    lifetime.stopping.throwIfAborted();
    const result = await work({ migrationsApplied, stopping: lifetime.stopping });
    if (sealing) await sealBeforeLeaving();
    const output = json ? JSON.stringify(result) : describe(result);
    if (output !== null) print(output);
  });
}
