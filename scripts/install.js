import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root, step } from "./run.js";

/** npm keeps a record of what it installed, in the lock file's format. */
const INSTALLED = "node_modules/.package-lock.json";

const packagesIn = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {});

export function isInstalled(folder, { dev }) {
  const installed = packagesIn(join(folder, INSTALLED));
  return Object.entries(packagesIn(join(folder, "package-lock.json"))).every(([path, wanted]) => {
    if (installed[path]) return installed[path].version === wanted.version;
    return path === "" || wanted.optional || (!dev && (wanted.dev || wanted.devOptional));
  });
}

/** Makes node_modules agree with the lock file. `dev` asks for the build and test tools too. */
export async function install({ dev }) {
  if (isInstalled(root, { dev })) return;
  const command = existsSync(join(root, INSTALLED)) ? ["install", "--no-save"] : ["ci"];
  // Without --include, NODE_ENV=production would leave out the build tools.
  await step("Installing packages", "npm", [...command, "--include=dev", "--no-audit", "--no-fund"]);
}

/** For a package of this project that has a lock file of its own, which keeps its packages out of the server's. */
export async function installApart(folder) {
  const cwd = join(root, folder);
  if (isInstalled(cwd, { dev: true })) return;
  await step(`Installing the packages of ${folder}`, "npm", ["ci", "--include=dev", "--no-audit", "--no-fund"], {
    cwd,
  });
}
