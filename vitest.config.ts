import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    include: [
      "{app,chaos,components,db,lib,prompts,scripts,server}/**/*.test.{ts,tsx}",
      "sdk/typescript/{src,test}/**/*.test.ts",
    ],
    globalSetup: "test/global-setup.ts",
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
