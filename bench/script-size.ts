import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { findBrowser } from "@/scripts/browser.js";
import { type Figure, round } from "./report";
import { openStage } from "./stage";

/** Every script that a browser fetches for the queue, with a review open beside it, until it has fetched no more. */
export async function measureScriptSize(): Promise<Figure[]> {
  const stage = await openStage();
  const browser = await chromium.launch({ executablePath: await findBrowser() });
  try {
    await stage.post();
    const { email, password } = await stage.install.addUser("operator");
    const context = await browser.newContext({ baseURL: stage.server.url, viewport: { width: 1440, height: 900 } });
    const { csrfToken } = await (await context.request.get("/api/auth/csrf")).json();
    await context.request.post("/api/auth/callback/credentials", { form: { csrfToken, email, password } });

    const page = await context.newPage();
    const sizes: Promise<number>[] = [];
    page.on("response", (response) => {
      if (response.request().resourceType() === "script")
        sizes.push(response.body().then((body) => gzipSync(body).length));
    });
    await page.goto("/");
    await page.getByRole("button", { name: /^Approve/ }).waitFor();
    for (let seen = 0; seen < sizes.length; await page.waitForTimeout(3000)) seen = sizes.length;
    const kb = (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0) / 1000;
    return [
      {
        measure: "Script loaded by the queue page, with gzip",
        result: `${round(kb)} KB`,
        goal: "Under 250 KB",
        met: kb < 250,
      },
    ];
  } finally {
    await browser.close();
    await stage.close();
  }
}
