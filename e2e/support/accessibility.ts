import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect } from "@playwright/test";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

/** Runs in the page. Describing each element that passes, and sending it out, would cost more than the checks do. */
async function findViolations(runOnly) {
  const { violations } = await window.axe.run({ runOnly, resultTypes: ["violations"] });
  return violations.flatMap(({ id, help, nodes }) => nodes.map((node) => `${id}: ${help}: ${node.html}`));
}

/** Fails on any WCAG 2.2 A or AA violation in the page as it is now. */
export async function expectAccessible(page) {
  // Text that is still fading in would be reported for its contrast.
  await page.evaluate(() =>
    Promise.allSettled(
      document
        .getAnimations()
        .filter((animation) => Number.isFinite(animation.effect?.getComputedTiming().endTime))
        .map((animation) => animation.finished),
    ),
  );
  // The main frame alone, since no page has another.
  if (await page.evaluate(() => !window.axe)) await page.evaluate(AXE);
  expect(await page.evaluate(findViolations, WCAG)).toEqual([]);
}

/** Whether the page can be read without scrolling sideways. */
export const fitsWidth = (page) => page.getByRole("main").evaluate((main) => main.scrollWidth <= main.clientWidth);
