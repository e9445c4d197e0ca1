// Bundles the evals and runs them. They need neither the pages nor a database, so nothing else is built.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { requireSupportedNode } from "../bin/supported-node.js";
import { install } from "./install.js";
import { root } from "./run.js";

requireSupportedNode();
await install({ dev: true });

const outfile = join(root, "node_modules/.cache/holdshort/eval.mjs");
const { build } = await import("esbuild");
await build({
  absWorkingDir: root,
  entryPoints: ["prompts/evals/main.ts"],
  outfile,
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
});
await import(pathToFileURL(outfile).href);
