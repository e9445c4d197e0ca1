// Installs and builds whatever is out of date. It runs before anything is installed, so it imports no package up front.
//   --force     builds even if nothing changed
//   --launcher  builds the launcher alone, for development, where Next compiles the pages on demand
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { requireSupportedNode } from "../bin/supported-node.js";
import { install } from "./install.js";
import { root, step } from "./run.js";
import { digestSources } from "./sources.js";

requireSupportedNode();

const dist = join(root, "dist");
/** Written last, and removed with `dist` by the next build, so an interrupted build never counts. */
const stamp = join(dist, "sources.sha256");
const sources = digestSources(root);
const launcherOnly = process.argv.includes("--launcher");

const upToDate =
  !process.argv.includes("--force") &&
  existsSync(join(root, ".next/BUILD_ID")) &&
  existsSync(stamp) &&
  readFileSync(stamp, "utf8") === sources;

async function buildLauncher() {
  const { build } = await import("esbuild");
  rmSync(dist, { recursive: true, force: true });
  await build({
    absWorkingDir: root,
    entryPoints: ["server/commands/main.ts"],
    outdir: dist,
    bundle: true,
    // Short commands start faster without the code that only serving needs.
    splitting: true,
    platform: "node",
    target: "node20.19",
    format: "esm",
    // A package that is bundled loads much faster than its many files. These find files of their own, or share `pg`.
    external: ["next", "pino", "graphile-worker", "pg", "pg-copy-streams"],
    // Bundled CommonJS packages call `require` for Node's own modules.
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  }).catch((error) => {
    // esbuild has printed its own errors already.
    console.error(error.errors ? "Building the launcher failed." : error);
    process.exit(1);
  });
}

await install({ dev: launcherOnly || !upToDate });
if (!upToDate) {
  await buildLauncher();
  if (!launcherOnly) {
    // A cache from another folder, or from a build that was cut short, can crash the compiler.
    rmSync(join(root, ".next/cache"), { recursive: true, force: true });
    await step("Building Holdshort", process.execPath, ["node_modules/next/dist/bin/next", "build"], {
      env: { NODE_ENV: "production" },
    });
    writeFileSync(stamp, sources);
  }
}
