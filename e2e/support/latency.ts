import type { Page, Request } from "@playwright/test";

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

/** Holds back the requests that `matches` picks, until the function that it returns is called. */
export async function holdRequests(page: Page, matches: (request: Request) => boolean): Promise<() => void> {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**/*", async (route) => {
    if (matches(route.request())) await released;
    await route.fallback();
  });
  return release;
}
