// Runs the built product for pytest: prints how to reach it, and removes it when standard input closes.
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

// Node 20 cannot import TypeScript. The copy stays inside the checkout, where its imports resolve.
const root = join(import.meta.dirname, "../../..");
// Pytest's workers run this at the same moment, and one would import a shared file while another is writing it.
const outfile = join(root, `node_modules/.cache/holdshort-test-server-${process.pid}.mjs`);
await build({
  entryPoints: [join(root, "test/server.ts")],
  outfile,
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
});
// The helper finds the product from the working directory.
process.chdir(root);
const { createInstall } = await import(pathToFileURL(outfile).href);
rmSync(outfile);

const install = await createInstall();
try {
  const rules = [{ name: "allowed", when: { tool: "allowed_*" }, effect: "allow" }];
  await install.runJson(["policy", "apply", "-"], { input: JSON.stringify({ rules }) });
  const { url } = await install.serve();
  const [agent, receiver, token] = await Promise.all([
    install.addAgent(),
    install.addAgent(),
    install.addUser("admin").then(({ email }) => install.addToken(email)),
  ]);
  console.log(JSON.stringify({ url, agent, receiver, token }));
  await once(process.stdin.resume(), "end");
} finally {
  await install.remove();
}
