// Every check, from a fresh clone: the quick ones first.
import { requireSupportedNode } from "../bin/supported-node.js";
import { installBrowser } from "./browser.js";
import { install, installApart } from "./install.js";
import { step } from "./run.js";

requireSupportedNode();
// The stages of one group run side by side, since each leaves a core idle.
const GROUPS = [
  { lint: "Lint" },
  { typecheck: "Type check" },
  { "test:unit": "Unit and database tests" },
  { "test:chaos": "A short chaos run", "test:package": "The packed file" },
  { "test:e2e": "Browser tests" },
];

// On a new machine these mostly wait for downloads, so they go side by side. The browser's search needs the packages.
await Promise.all([install({ dev: true }).then(installBrowser), installApart("sdk/typescript")]);
const times = {};
async function runStage([name, title]) {
  const seconds = await step(title, "npm", ["run", "--silent", name], { env: { NODE_ENV: undefined } });
  console.error(`${title}: ${seconds} s`);
  times[title] = { seconds };
}
for (const group of GROUPS) await Promise.all(Object.entries(group).map(runStage));
console.table(times);
