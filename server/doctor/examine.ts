import { existsSync } from "node:fs";
import { join } from "node:path";
import { isPooled } from "@/db/client";
import { latestApplied } from "@/db/migrate";
import { storedFingerprint } from "@/lib/base/keyring/stored-fingerprint";
import { closeRuntime, openRuntime } from "@/lib/base/runtime";
import { inspectDatabase, notifyWorks } from "@/lib/install/inspect-database";
import { reasonOf } from "@/server/process/failure";
import type { Lifetime } from "@/server/process/lifetime";
import { loadSettings, type Settings } from "@/server/process/settings";
import { accountFor } from "../postgres/account";
import { joinCluster } from "../postgres/cluster";
import { findPrograms } from "../postgres/programs";
import {
  checkClock,
  checkConnections,
  checkDatabase,
  checkDurability,
  checkIsolation,
  checkMigrations,
  checkNotify,
  unreachable,
} from "./database";
import { type Finding, ok, problem, warning } from "./finding";
import { checkInstall } from "./install";
import { checkAddress, checkDataFolder, checkPages, checkServer } from "./machine";
import { checkInstallSecret } from "./secret";

const PATIENCE_MS = 30_000;

/** The embedded database's address, or why there is none. A stopped cluster runs for the visit, and none is made. */
async function reachEmbedded(lifetime: Lifetime, folder: string, giveUp: AbortSignal): Promise<string | Finding> {
  const [cluster, password] = [join(folder, "postgres"), join(folder, "postgres-password")];
  try {
    if (!existsSync(join(cluster, "PG_VERSION"))) {
      findPrograms(accountFor(cluster));
      return warning("database", "There is no embedded database yet.", "`holdshort start` makes it.");
    }
    if (!existsSync(password)) return problem("database", `${password} is gone.`, "Restore it from a copy.");
    const joined = await joinCluster(folder, giveUp);
    lifetime.defer(joined.leave);
    return joined.url;
  } catch (error) {
    return problem("database", `${reasonOf(error)}.`, "Put that right, or set DATABASE_URL to use another database.");
  }
}

async function* examineDatabase(
  lifetime: Lifetime,
  settings: Settings,
  serving: boolean,
  giveUp: AbortSignal,
): AsyncGenerator<Finding> {
  const databaseUrl = settings.databaseUrl ?? (await reachEmbedded(lifetime, settings.dataFolder, giveUp));
  if (typeof databaseUrl !== "string") return yield databaseUrl;
  const pooled = await isPooled(databaseUrl).catch(unreachable);
  if (typeof pooled !== "boolean") return yield pooled;

  // Nothing is signed or linked to here, and the secret may be what is missing.
  const unused = { secret: "", publicUrl: "" };
  const { db, sockets } = openRuntime({ ...settings, ...unused, databaseUrl, pooled, logTo: process.stderr });
  lifetime.defer(closeRuntime);
  giveUp.addEventListener("abort", sockets.cut);

  const facts = await inspectDatabase();
  const database = checkDatabase(facts);
  yield database;
  if (database.status !== "ok") return;
  yield* [checkDurability(facts), checkIsolation(facts), checkConnections(facts), checkClock(facts)];
  yield checkNotify(!pooled && (await notifyWorks()), pooled);
  const latest = await latestApplied(db.$client);
  const migrations = checkMigrations(latest, facts);
  yield migrations;
  yield checkInstallSecret(settings, latest ? await storedFingerprint() : undefined);
  if (migrations.status === "ok") yield* checkInstall(serving);
}

/** Looks at the install and changes no data. It stops at a fault that would make the later checks meaningless. */
export async function* examine(lifetime: Lifetime): AsyncGenerator<Finding> {
  yield checkPages();
  let settings: Settings;
  try {
    settings = loadSettings();
  } catch (error) {
    return yield problem("settings", `${reasonOf(error)}.`, "Correct it in the environment or in .env.");
  }
  yield ok("settings", "All are valid.");
  yield checkAddress(settings);
  const dataFolder = checkDataFolder(settings);
  yield dataFolder;
  if (dataFolder.status === "problem") return;

  const giveUp = AbortSignal.any([lifetime.stopping, AbortSignal.timeout(PATIENCE_MS)]);
  try {
    const server = await checkServer(settings);
    yield server;
    yield* examineDatabase(lifetime, settings, server.status === "ok", giveUp);
  } catch (error) {
    const fix = "Run it as the server's user, with the server's settings. If the database is slow, look for a lock.";
    yield problem("doctor", `The remaining checks could not run: ${reasonOf(error)}.`, fix);
  }
}
