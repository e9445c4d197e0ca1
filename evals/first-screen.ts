// Posts the writes of recorded runs to the built server, and counts those whose evidence a browser shows without scrolling.
import { join } from "node:path";
import { chromium, type Page } from "@playwright/test";
import { Command } from "commander";
import { findBrowser } from "@/scripts/browser.js";
import { createInstall } from "@/test/server";
import { signInBrowser } from "@/test/sign-in";
import { type RecordedCall, recordedCalls } from "./recorded-runs";

const SCREEN = { width: 1440, height: 900 };

/** The text of each of these elements that ends above the decision bar. */
const textsInView = (page: Page, selector: string): Promise<string[]> =>
  page.evaluate((wanted) => {
    const end = document.querySelector("[aria-label=Decision]")?.getBoundingClientRect().top ?? 0;
    const shown = [...document.querySelectorAll<HTMLElement>(wanted)].filter(
      (each) => each.getBoundingClientRect().bottom <= end,
    );
    // biome-ignore lint/performance/useDomNodeTextContent: only the text that is drawn counts
    return shown.map((each) => each.innerText.replace(/\s+/g, " "));
  }, selector);

async function score(page: Page, { request, fields }: RecordedCall) {
  const rows = await textsInView(page, "article dl > div");
  const opening = (words: string) => words.trim().split("\n", 1)[0]?.replace(/\s+/g, " ").trim().slice(0, 80) ?? "";
  const inRecord = await textsInView(page, "[data-record] dl > div");
  const hasField = ([name, value]: [string, string]) =>
    inRecord.some((row) => row.startsWith(`${name} `) && row.includes(value));
  const hasRequest = request.every((words) =>
    rows.some((row) => row.startsWith("User") && row.includes(opening(words))),
  );
  return {
    call: (await textsInView(page, "[aria-label='The exact call']")).length > 0,
    evidence: hasRequest && fields?.every(hasField) === true,
    wholeRecord: (await textsInView(page, "[data-record]")).length > 0,
  };
}

async function measure(file: string, { writes, pictures }: { writes: string; pictures?: string }): Promise<void> {
  const calls = recordedCalls(file, new RegExp(writes));
  const install = await createInstall();
  const browser = await chromium.launch({ executablePath: await findBrowser() });
  try {
    const { url } = await install.serve();
    const { key } = await install.addAgent("recorded-agent");
    const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
    const context = await browser.newContext({ baseURL: url, viewport: SCREEN });
    await signInBrowser(context, await install.addUser("operator"));
    const page = await context.newPage();
    const scores: Awaited<ReturnType<typeof score>>[] = [];
    for (const [index, call] of calls.entries()) {
      const { session, tool, arguments: args, messages } = call;
      const body = JSON.stringify({ session_id: session, pending_action: { tool, arguments: args }, messages });
      const review: { id: string } = await (
        await fetch(`${url}/api/v1/reviews`, { method: "POST", headers, body })
      ).json();
      await page.goto(`/reviews/${review.id}`);
      await page.getByText(/precedent/).waitFor();
      await page.evaluate(() => document.fonts.ready);
      if (call.fields) scores.push(await score(page, call));
      if (pictures) await page.screenshot({ path: join(pictures, `${index + 1}.png`) });
    }
    const share = (name: keyof (typeof scores)[number]) =>
      `${scores.filter((each) => each[name]).length}/${scores.length}`;
    console.log(`${calls.length} writes, of which ${scores.length} had their record looked up. On the first screen:`);
    console.log(`  the request and the record's plain fields: ${share("evidence")}`);
    console.log(`  the whole record: ${share("wholeRecord")}\n  the whole call: ${share("call")}`);
  } finally {
    await browser.close();
    await install.remove();
  }
}

await new Command("npm run eval:screen --")
  .argument("<file>", "JSON Lines, with one run on each line as `messages` in OpenAI's format")
  .requiredOption("--writes <pattern>", "a regular expression for the names of the tools that change something")
  .option("--pictures <folder>", "keep a screenshot of each")
  .action(measure)
  .parseAsync();
