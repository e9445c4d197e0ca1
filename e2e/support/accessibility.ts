import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";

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
  const { violations } = await new AxeBuilder({ page })
    // The other mode opens a second page each time, for the sake of frames, and no page has any.
    .setLegacyMode()
    .withTags(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"])
    .analyze();
  expect(violations.flatMap(({ id, help, nodes }) => nodes.map((node) => `${id}: ${help}: ${node.html}`))).toEqual([]);
}

/** Whether the page can be read without scrolling sideways. */
export const fitsWidth = (page) => page.getByRole("main").evaluate((main) => main.scrollWidth <= main.clientWidth);
