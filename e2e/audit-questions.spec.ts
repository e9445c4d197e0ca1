import { readFileSync } from "node:fs";
import { extractText } from "unpdf";
import { openHistory, rowsOf, toggleActions } from "./audit-page";
import { expect, expectAccessible, fitsWidth, test, unique } from "./support";
import { addLatency } from "./support/latency";

const refund = (order, more) => ({
  pending_action: {
    tool: "issue_refund",
    arguments: { amount: 249, currency: "EUR", reason: "late", kind: "full", lines: [{ order }], ...more },
  },
});

async function exportCsv(page) {
  const saving = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export these rows as CSV" }).click();
  const file = await saving;
  return {
    name: file.suggestedFilename(),
    lines: readFileSync(await file.path(), "utf8")
      .trim()
      .split("\r\n"),
  };
}

test("one search says who approved the refund for an order, and what they saw", async ({
  page,
  agent,
  apiAs,
  signInAs,
}) => {
  const order = unique("order");
  const [edited, rejected] = [await agent.create(refund(order)), await agent.create(refund(order, { again: true }))];
  const operator = await apiAs("operator");
  await operator.decide(edited, "edit", { arguments: { ...refund(order).pending_action.arguments, amount: 20 } });
  await operator.decide(rejected, "reject");
  await operator.decide(await agent.create(refund("another")), "approve");

  await signInAs("auditor");
  await page.goto(`/?view=all&q=${order}`);
  await expect(page.getByRole("link", { name: /issue_refund/ })).toHaveCount(2);
  await openHistory(page);
  await addLatency(page);
  const downloads = [];
  page.on("download", (file) => downloads.push(file));
  await page.getByRole("searchbox", { name: "Search" }).fill(order);
  await page.keyboard.press("Enter");
  await expect(rowsOf(page)).toHaveText([/rejected.*249/, /with edits.*issue_refund.*20/, /asked.*249/, /asked.*249/]);

  const filter = () => page.getByRole("button", { name: "Filter" }).click();
  await toggleActions(page, "Any decision");
  await filter();
  await expect(rowsOf(page)).toHaveText([/rejected/, /with edits/]);
  await toggleActions(page, "Any decision", "Approved, with or without edits", "Created");
  await filter();
  await expect(rowsOf(page)).toHaveText([/with edits/, /asked/, /asked/]);

  await rowsOf(page).getByRole("button", { name: operator.email }).click();
  await expect(page.getByRole("figure", { name: "The call" })).toContainText(new RegExp(`issue_refund.*249.*${order}`));
  await page.getByLabel("Action", { exact: true }).click();
  expect(downloads).toEqual([]);
  await expectAccessible(page);
  await page.setViewportSize({ width: 360, height: 740 });
  expect(await fitsWidth(page)).toBe(true);
});

test("a review leads those who may read the audit to its rows and its record", async ({
  page,
  agent,
  signInAs,
  newPage,
}) => {
  const review = await agent.create(refund("any"));
  await signInAs("manager");
  await page.goto(`/reviews/${review.id}`);
  await page.getByRole("link", { name: "Audit rows" }).click();
  await expect(rowsOf(page)).toHaveText([/asked to make the call/]);
  await page.goBack();
  await page.getByRole("link", { name: "Printable record" }).click();
  await expect(page.getByRole("heading", { name: `Record of review #${review.number}` })).toBeVisible();

  const operator = await signInAs("operator", await newPage());
  await operator.page.goto(`/reviews/${review.id}`);
  await expect(operator.page.getByRole("list", { name: "Timeline" })).toBeVisible();
  await expect(operator.page.getByRole("link", { name: /Audit rows|Printable record/ })).toHaveCount(0);
});

test("an export holds what the form shows, applied or not, and is named for it", async ({ page, agent, signInAs }) => {
  const order = unique("order");
  await agent.create(refund(order));
  await agent.create(refund("another"));
  await signInAs("auditor");
  await openHistory(page);
  await addLatency(page);

  await page.getByLabel("Review", { exact: true }).fill("last week");
  await page.getByRole("button", { name: "Export these rows as CSV" }).click();
  await expect(page.getByLabel("Review", { exact: true })).toHaveAccessibleDescription(/Give a number/);
  await page.getByLabel("Review", { exact: true }).clear();

  await page.getByRole("searchbox", { name: "Search" }).fill(order);
  const { name, lines } = await exportCsv(page);
  expect(name).toMatch(new RegExp(`^holdshort-audit_search-${order}_as-of-[\\d-]+\\.csv$`));
  expect(lines).toEqual([
    expect.stringContaining('"title"'),
    expect.stringMatching(/review\.created.*issue_refund.*249/),
  ]);
  await expect(rowsOf(page)).toHaveCount(1);
});

test("a link to one day means the same day and rows in another zone", async ({ agent, newPage, signInAs }) => {
  await agent.create(refund("any"));
  // These zones are 25 hours apart, so they never share a day.
  const [east, west] = ["Pacific/Kiritimati", "Pacific/Pago_Pago"];
  const { page: sender } = await signInAs("auditor", await newPage({ timezoneId: east }));
  await openHistory(sender, `/audit?agent=${agent.name}&action=review.created`);
  const at = await sender.locator("time").getAttribute("datetime");
  const day = new Date(at).toLocaleDateString("sv", { timeZone: east });
  await sender.getByLabel("From").fill(day);
  await sender.getByLabel("To", { exact: true }).fill(day);
  await sender.getByRole("button", { name: "Filter" }).click();
  await expect(sender).toHaveURL(/from=/);

  const { page } = await signInAs("auditor", await newPage({ timezoneId: west }));
  await openHistory(page, sender.url());
  await expect(page.getByLabel("From")).toHaveValue(day);
  await expect(page.getByLabel("To", { exact: true })).toHaveValue(day);
  await expect(page.getByLabel("From")).toHaveAccessibleDescription(`These are days in ${east}.`);
  await page.getByLabel("Tool").fill("issue_refund");
  const { name, lines } = await exportCsv(page);
  expect(name).toContain(`from-${day}_to-${day}_in-Pacific-Kiritimati`);
  expect(lines).toHaveLength(2);
  await expect(rowsOf(page)).toHaveCount(1);
});

test("the printed record is whole, in UTC, and has nothing stamped over it", async ({
  agent,
  apiAs,
  newPage,
  signInAs,
}) => {
  const fields = (value) => Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`field_${n}`, `${value}${n}`]));
  const review = await agent.create(refund("any", fields("old")));
  const note = `${"A long reason. ".repeat(400)}Finis.`;
  await (await apiAs("operator")).decide(review, "edit", { arguments: fields("new"), note });
  const { page } = await signInAs("auditor", await newPage({ timezoneId: "Asia/Kathmandu" }));
  await page.goto(`/audit/reviews/${review.id}`);
  await expect(page.getByRole("list", { name: "History" })).toBeVisible();

  const pdf = await page.pdf({ displayHeaderFooter: true });
  const { text: pages } = await extractText(new Uint8Array(pdf));
  const text = pages.join(" ").replace(/\s+/g, " ");
  expect(pages.length).toBeGreaterThan(2);
  expect(text).not.toMatch(/Skip to the content|Open the review/);
  expect(text).toContain(`Arrived ${review.created_at.slice(0, 19).replace("T", " ")} UTC`);
  expect(text.match(/\b\d\d?:\d\d(:\d\d)?( UTC)?/g).filter((time) => !time.endsWith("UTC"))).toEqual([]);
  expect(text).toContain('/field_59 Before: "old59" After: "new59"');
  expect(text).toContain("Finis.");
});
