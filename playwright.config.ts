import { defineConfig } from "@playwright/test";
import { findBrowser } from "./scripts/browser.js";

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/support/global-setup.ts",
  // Each worker runs a server and a browser.
  workers: 2,
  timeout: 60_000,
  expect: { timeout: 10_000 },
  forbidOnly: Boolean(process.env.CI),
  // A test that fails now and then has found a fault, in the product or in itself, so none gets a second try.
  retries: 0,
  failOnFlakyTests: true,
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    locale: "en-US",
    timezoneId: "UTC",
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: await findBrowser(),
      args: [
        // The tests need nothing beyond this machine.
        ...["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
        // A page lives for seconds, so optimising its scripts costs more than it saves.
        "--js-flags=--no-turbofan --no-maglev --min-semi-space-size=32",
      ],
    },
  },
});
