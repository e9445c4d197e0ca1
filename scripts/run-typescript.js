// Bundles a TypeScript program of this project and runs it: `node scripts/run-typescript.js ENTRY [ARGUMENTS…]`.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { requireSupportedNode } from "../bin/supported-node.js";
import { install } from "./install.js";
import { root } from "./run.js";

requireSupportedNode();
await install({ dev: true });

const [entry] = process.argv.splice(2, 1);
const outfile = join(root, "node_modules/.cache/holdshort", `${entry}.mjs`);
const { build } = await import("esbuild");
await build({
  absWorkingDir: root,
  entryPoints: [entry],
  outfile,
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
});
await import(pathToFileURL(outfile).href);
