// Every check, from a fresh clone: the quick ones first.
import { requireSupportedNode } from "../bin/supported-node.js";
import { installBrowser } from "./browser.js";
import { install } from "./install.js";
import { step } from "./run.js";

requireSupportedNode();
const STAGES = {
  lint: "Lint",
  typecheck: "Type check",
  "test:unit": "Unit and database tests",
  "test:chaos": "A short chaos run",
  "test:e2e": "Browser tests",
  "test:package": "The packed file",
};

await install({ dev: true });
await installBrowser();
const times = {};
for (const [name, title] of Object.entries(STAGES)) {
  const seconds = await step(title, "npm", ["run", "--silent", name], { env: { NODE_ENV: undefined } });
  console.error(`${title}: ${seconds} s`);
  times[title] = { seconds };
}
console.table(times);
