// Bundles the chaos run and runs it. With --if-possible, a machine that cannot have nginx and PgBouncer skips it, except in CI.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { install } from "./install.js";
import { installProxies } from "./proxies.js";
import { root } from "./run.js";

const optional = process.argv.includes("--if-possible") && !process.env.CI;
process.argv = process.argv.filter((word) => word !== "--if-possible");

await install({ dev: true });
const missing = await installProxies();
if (missing.length) {
  console.error(`\nThe chaos run did NOT run. Install ${missing.join(" and ")}, which could not be fetched here.`);
  process.exit(optional ? 0 : 1);
}

const outfile = join(root, "node_modules/.cache/holdshort/chaos.mjs");
const { build } = await import("esbuild");
await build({
  absWorkingDir: root,
  entryPoints: ["chaos/main.ts"],
  outfile,
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
});
await import(pathToFileURL(outfile).href);
