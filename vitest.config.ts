import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    include: [
      "{app,chaos,components,db,evals,lib,prompts,scripts,server,web}/**/*.test.{ts,tsx}",
      "sdk/typescript/{src,test}/**/*.test.ts",
    ],
    globalSetup: "test/global-setup.ts",
    // One more than two cores, since many tests wait for a server.
    maxWorkers: 3,
    // Loading the product anew for each file took a third of the run. Its state goes with each file's runtime.
    isolate: false,
    // With this set, Node reads every root certificate as it starts. The tests start hundreds of processes that need none.
    env: { NODE_EXTRA_CA_CERTS: "" },
    unstubEnvs: true,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
