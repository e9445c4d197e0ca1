import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const root = fileURLToPath(new URL("../../../..", import.meta.url));

export default defineConfig({
  root,
  resolve: { alias: { "@": root } },
  test: {
    include: ["sdk/typescript/test/trial/*.trial.ts"],
    globalSetup: ["test/global-setup.ts", "sdk/typescript/test/trial/install.mjs"],
    reporters: "verbose",
    testTimeout: 120_000,
    hookTimeout: 60_000,
  },
});
