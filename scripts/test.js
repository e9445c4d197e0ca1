// Every check, from a fresh clone: the quick ones first.
import { requireSupportedNode } from "../bin/supported-node.js";
import { installBrowser } from "./browser.js";
import { install } from "./install.js";
import { step } from "./run.js";

requireSupportedNode();
const script = (name, title) => step(title, "npm", ["run", "--silent", name], { env: { NODE_ENV: undefined } });

await install({ dev: true });
await installBrowser();
await script("lint", "Lint");
await script("typecheck", "Type check");
await script("test:unit", "Unit and database tests");
await script("test:chaos", "A short chaos run");
await script("test:e2e", "Browser tests");
await script("test:package", "The packed file");
