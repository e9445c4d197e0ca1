import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { root, succeeds } from "./run.js";

const NAMES = ["nginx", "pgbouncer"];
const APT = { timeout: 300_000 };
const isRoot = process.getuid?.() === 0;
/** Root runs them under another account, which may not be able to reach the project. */
const FOLDER = isRoot ? "/var/cache/holdshort/proxies" : join(root, "node_modules/.cache/holdshort/proxies");

const isOnPath = (name) => process.env.PATH.split(delimiter).some((folder) => existsSync(join(folder, name)));

/** Installing the packages would start and enable their services, so they and the libraries they lack are only unpacked. */
async function unpackWithApt(names, folder) {
  const [archives, files, bin] = ["archives", "files", "bin"].map((name) => join(folder, name));
  for (const path of [join(archives, "partial"), files, bin]) mkdirSync(path, { recursive: true });
  if (isRoot) await succeeds("apt-get", ["update", "-qq"], APT);
  const only = ["--download-only", "--reinstall", "--no-install-recommends", "-o", "Debug::NoLocking=1"];
  await succeeds("apt-get", ["install", "-y", "-qq", ...only, "-o", `Dir::Cache::archives=${archives}`, ...names], APT);
  for (const name of readdirSync(archives).filter((name) => name.endsWith(".deb")))
    await succeeds("dpkg-deb", ["--extract", join(archives, name), files]);
  rmSync(archives, { recursive: true });

  for (const name of names.filter((name) => existsSync(join(files, "usr/sbin", name)))) {
    const script = [
      "#!/bin/sh",
      'files="$(dirname "$0")/../files"',
      'for each in "$files"/lib/*-linux-* "$files"/usr/lib/*-linux-*; do found="$each:$found"; done',
      `LD_LIBRARY_PATH="$found/usr/lib" exec "$files/usr/sbin/${name}" "$@"`,
    ];
    writeFileSync(join(bin, name), `${script.join("\n")}\n`, { mode: 0o755 });
  }
}

/** Puts nginx and PgBouncer on this process's PATH, fetching them if it can. Returns the names of those still missing. */
export async function installProxies() {
  process.env.PATH = [process.env.PATH, "/usr/sbin", "/usr/local/sbin", join(FOLDER, "bin")].join(delimiter);
  const missing = () => NAMES.filter((name) => !isOnPath(name));
  if (missing().length && isOnPath("apt-get")) {
    console.error(`\n> Fetching ${missing().join(" and ")}`);
    await unpackWithApt(missing(), FOLDER);
  }
  return missing();
}
