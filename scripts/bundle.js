import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "./run.js";

/** Runs a TypeScript program of this project in this process, which Node 20 cannot do by itself. */
export async function runBundled(entry) {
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
}
