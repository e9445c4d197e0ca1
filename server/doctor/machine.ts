import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { readNote } from "@/server/process/data-folder";
import { reasonOf } from "@/server/process/failure";
import type { Settings } from "@/server/process/settings";
import { pagesAreBuilt } from "../http/pages";
import { type Finding, ok, problem, warning } from "./finding";

const LOW_DISK_BYTES = 1024 ** 3;
/** PostgreSQL writes its log of changes in files of this size, and stops when it cannot make the next. */
const FULL_DISK_BYTES = 16 * 1024 ** 2;
const SERVER_PATIENCE_MS = 5000;

export const checkPages = (): Finding =>
  pagesAreBuilt()
    ? ok("pages", "The pages are built.")
    : problem("pages", "The pages are not built.", "Run `npm run build` in Holdshort's folder.");

const nearestExisting = (path: string): string => (existsSync(path) ? path : nearestExisting(dirname(path)));

export function checkDataFolder({ dataFolder, databaseUrl, secret, publicUrl }: Settings): Finding {
  const check = "data_folder";
  if (databaseUrl && secret && publicUrl) return ok(check, "None is needed.");
  const folder = nearestExisting(dataFolder);
  try {
    if (!statSync(folder).isDirectory()) throw new Error(`${folder} is not a folder`);
    accessSync(folder, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    const fix = "Run as the user who owns it, or point HOLDSHORT_DATA_DIR at a folder that this user can write to.";
    return problem(check, `Cannot use ${dataFolder}: ${reasonOf(error)}.`, fix);
  }
  if (folder !== dataFolder) {
    const fix = "`holdshort start` makes it. If there is an install elsewhere, set HOLDSHORT_DATA_DIR to its folder.";
    return warning(check, `${dataFolder} does not exist.`, fix);
  }
  const { bavail, bsize } = statfsSync(folder);
  const freeBytes = databaseUrl ? Infinity : bavail * bsize;
  const room = `The disk of ${folder} has ${Math.floor(freeBytes / 1024 ** 2)} MB left.`;
  if (freeBytes < FULL_DISK_BYTES) return problem(check, room, "Free some. PostgreSQL cannot write without it.");
  const exposed = ["secret", "postgres-password"]
    .map((name) => join(folder, name))
    .filter((file) => (statSync(file, { throwIfNoEntry: false })?.mode ?? 0) & 0o077);
  if (exposed.length)
    return warning(check, `Others may read ${exposed.join(" and ")}.`, "Make it private with `chmod 600`.");
  if (freeBytes < LOW_DISK_BYTES) return warning(check, room, "Free some. PostgreSQL stops when it is full.");
  return ok(check, folder);
}

export function checkAddress({ publicUrl }: Settings): Finding {
  if (!publicUrl) return ok("address", "HOLDSHORT_URL is not set, so links use the address last served on.");
  if (publicUrl.startsWith("https:") || /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(publicUrl).hostname))
    return ok("address", publicUrl);
  const fix = "Put a proxy with TLS in front, and give HOLDSHORT_URL its https address.";
  return warning("address", `${publicUrl} is plain HTTP, so passwords and keys cross the network in the clear.`, fix);
}

/** Asks only an address that this install is known to have. */
export async function checkServer({ publicUrl, dataFolder }: Settings): Promise<Finding> {
  const url = publicUrl ?? readNote(dataFolder, "address");
  if (!url) return warning("server", "No server has run from this data folder.", "Run `holdshort start`.");
  try {
    const signal = AbortSignal.timeout(SERVER_PATIENCE_MS);
    const reply = await fetch(`${url}/api/health`, { signal, redirect: "manual" });
    const body = await reply.json().catch(() => null);
    if (reply.ok && body?.status === "ok") return ok("server", `Ready at ${url}.`);
    if (body?.code === "unavailable")
      return problem("server", `${url} is not ready. ${body.detail}`, "If it lasts, read the server's log.");
    const fix = "Check that a replica is running, that the proxy passes to it, and that HOLDSHORT_URL is right.";
    return problem("server", `${url} answers ${reply.status}, and not as Holdshort does.`, fix);
  } catch (error) {
    const fix = "Run `holdshort start`. If it is running, check HOLDSHORT_URL and the proxy.";
    return warning("server", `Nothing answers at ${url}: ${reasonOf(error)}.`, fix);
  }
}
