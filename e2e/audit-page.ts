import { expect } from "./support";

export const rowsOf = (page) => page.getByRole("list", { name: "Audit rows" }).locator("> li");

/** Times appear once the page's script is running. */
export async function openHistory(page, address = "/audit") {
  await page.goto(address);
  await expect(page.locator("time").first()).toHaveText(/\d/);
}

export async function toggleActions(page, ...labels) {
  await page.getByLabel("Action", { exact: true }).click();
  for (const name of labels) await page.getByRole("checkbox", { name, exact: true }).click();
  await page.keyboard.press("Escape");
}
