import type { Page } from "@playwright/test";

/** Delays every request that the page makes from now on, as a slow connection does. */
export async function addLatency(page: Page, milliseconds = 400): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await session.send("Network.enable");
  await session.send("Network.emulateNetworkConditions", {
    offline: false,
    latency: milliseconds,
    downloadThroughput: -1,
    uploadThroughput: -1,
  });
}
