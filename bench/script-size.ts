import { gzipSync } from "node:zlib";
import { type Browser, chromium } from "@playwright/test";
import { findBrowser } from "@/scripts/browser.js";
import { signInBrowser } from "@/test/sign-in";
import { TOOL } from "./checkpoint";
import { type Figure, round } from "./report";
import { openStage, type Stage } from "./stage";

/** Every script that a browser fetches for a page, until it has fetched no more for three seconds. */
async function scriptKb(stage: Stage, browser: Browser, path: string): Promise<number> {
  const context = await browser.newContext({ baseURL: stage.server.url, viewport: { width: 1440, height: 900 } });
  await signInBrowser(context, await stage.install.addUser("operator"));
  const page = await context.newPage();
  const sizes: Promise<number>[] = [];
  page.on("response", (response) => {
    if (response.request().resourceType() === "script")
      sizes.push(response.body().then((body) => gzipSync(body).length));
  });
  await page.goto(path);
  await page.getByText(TOOL.name).first().waitFor();
  for (let seen = 0; seen < sizes.length; await page.waitForTimeout(3000)) seen = sizes.length;
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0) / 1000;
}

export async function measureScriptSize(): Promise<Figure[]> {
  const stage = await openStage();
  const browser = await chromium.launch({ executablePath: await findBrowser() });
  try {
    const { id } = await stage.post();
    const [queue, review] = [await scriptKb(stage, browser, "/"), await scriptKb(stage, browser, `/reviews/${id}`)];
    return [
      {
        measure: "Script loaded by the queue page, with gzip",
        result: `${round(queue)} KB`,
        goal: "Under 250 KB",
        met: queue < 250,
      },
      { measure: "The same with a review open beside it", result: `${round(review)} KB` },
    ];
  } finally {
    await browser.close();
    await stage.close();
  }
}
