// Runs a TypeScript program of this project: `node scripts/run-typescript.js ENTRY [ARGUMENTS…]`.
import { requireSupportedNode } from "../bin/supported-node.js";
import { runBundled } from "./bundle.js";
import { install } from "./install.js";

requireSupportedNode();
await install({ dev: true });

const [entry] = process.argv.splice(2, 1);
await runBundled(entry);
