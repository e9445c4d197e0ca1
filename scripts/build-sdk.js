import { join } from "node:path";
import { installApart } from "./install.js";
import { root, step } from "./run.js";

await installApart("sdk/typescript");
await step("Building the client package, and checking its types", "npm", ["run", "--silent", "build"], {
  cwd: join(root, "sdk/typescript"),
});
