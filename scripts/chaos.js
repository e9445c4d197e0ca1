// The chaos run. With --if-possible, a machine that cannot have nginx and PgBouncer skips it, except in CI.
import { runBundled } from "./bundle.js";
import { install } from "./install.js";
import { installProxies } from "./proxies.js";

const optional = process.argv.includes("--if-possible") && !process.env.CI;
process.argv = process.argv.filter((word) => word !== "--if-possible");

await install({ dev: true });
const missing = await installProxies();
if (missing.length) {
  console.error(`\nThe chaos run did NOT run. Install ${missing.join(" and ")}, which could not be fetched here.`);
  process.exit(optional ? 0 : 1);
}

await runBundled("chaos/main.ts");
