// The client package has its own lock file, so that the server never installs the frameworks that it is tested with.
import { join } from "node:path";
import { isInstalled } from "./install.js";
import { root, step } from "./run.js";

const cwd = join(root, "sdk/typescript");
if (!isInstalled(cwd, { dev: true })) {
  await step("Installing the client package's tools", "npm", ["ci", "--include=dev", "--no-audit", "--no-fund"], {
    cwd,
  });
}
await step("Building the client package, and checking its types", "npm", ["run", "--silent", "build"], { cwd });
