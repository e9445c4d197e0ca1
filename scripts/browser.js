import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { succeeds } from "./run.js";

// The headless shell first: it runs the tests in two thirds of the time.
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const DOWNLOAD_PATIENCE_MS = 120_000;
const APT_PATIENCE_MS = 300_000;

const onPath = (names) =>
  names
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

/** The browser for the tests: CHROMIUM_PATH, else one on PATH, else the one that Playwright downloaded. */
export async function findBrowser() {
  const { chromium } = await import("@playwright/test");
  return process.env.CHROMIUM_PATH || onPath(NAMES) || [chromium.executablePath()].find((path) => existsSync(path));
}

async function installWithApt() {
  const options = { timeout: APT_PATIENCE_MS, env: { DEBIAN_FRONTEND: "noninteractive" } };
  await succeeds("apt-get", ["update", "-qq"], options);
  await succeeds(
    "apt-get",
    ["install", "-y", "-qq", "--no-install-recommends", "chromium-headless-shell", "fonts-liberation"],
    options,
  );
}

const download = () =>
  succeeds(process.execPath, ["node_modules/@playwright/test/cli.js", "install", "--no-shell", "chromium"], {
    timeout: DOWNLOAD_PATIENCE_MS,
  });

export async function installBrowser() {
  const { CHROMIUM_PATH } = process.env;
  if (CHROMIUM_PATH && !existsSync(CHROMIUM_PATH)) {
    console.error(`CHROMIUM_PATH is ${CHROMIUM_PATH}, and there is no such file.`);
    process.exit(1);
  }
  // apt goes first where it can be used, since it also brings the libraries that a downloaded browser would lack.
  const ways = process.getuid?.() === 0 && onPath(["apt-get"]) ? [installWithApt, download] : [download];
  for (const way of ways) {
    if (await findBrowser()) return;
    console.error("\n> Installing a browser");
    await way();
  }
  if (await findBrowser()) return;
  console.error("Could not install a browser. Install Chromium or Chrome, or set CHROMIUM_PATH to one.");
  process.exit(1);
}
