import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HOSTS } from "./hosts.mjs";

/** Installs the hosts and the packed client into a scratch folder. `TRIAL_FOLDER` names one to keep for the next run. */
export default function setup(project) {
  const cwd = process.env.TRIAL_FOLDER || mkdtempSync(join(tmpdir(), "holdshort-trial-"));
  const npm = (...args) => execFileSync("npm", args, { cwd, encoding: "utf8" }).trim();
  mkdirSync(cwd, { recursive: true });
  if (!existsSync(join(cwd, "package.json"))) writeFileSync(join(cwd, "package.json"), "{}");
  const client = npm("pack", "--silent", "--ignore-scripts", join(import.meta.dirname, "../.."));
  const hosts = Object.values(HOSTS).map((host) => host.package);
  npm("install", "--prefer-offline", "--no-audit", "--no-fund", "--ignore-scripts", `./${client}`, ...hosts);
  project.provide("installed", join(cwd, "node_modules"));
  return () => process.env.TRIAL_FOLDER || rmSync(cwd, { recursive: true });
}
