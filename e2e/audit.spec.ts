import { readFileSync } from "node:fs";
import { openHistory, rowsOf, toggleActions } from "./audit-page";
import { expect, expectAccessible, fitsWidth, test } from "./support";

const refund = (fields) => ({
  pending_action: { tool: "issue_refund", arguments: { amount: 500, password: "not-for-the-screen" } },
  ...fields,
});

test("a row opens to who decided, what they saw and what changed", async ({ page, agent, apiAs, signInAs }) => {
  const review = await agent.create(refund());
  const operator = await apiAs("operator");
  const shown = (await operator.read(review)).tool_call.arguments;
  await operator.decide(review, "edit", { arguments: { ...shown, amount: 50 }, note: "<b>One</b> item\u202e only" });

  await signInAs("auditor");
  await openHistory(page);
  await page.getByLabel("Review", { exact: true }).fill(`#${review.number}`);
  await page.getByRole("button", { name: "Filter" }).click();
  await expect(rowsOf(page)).toHaveText([/approved the call with edits/, /asked to make the call/]);

  const row = rowsOf(page).first();
  await row.getByRole("button", { name: operator.email }).click();
  await expect(row.getByRole("heading")).toHaveText(["Who decided", "What they saw", "What changed"]);
  await expect(row).toContainText(/Role\s*operator\s*Through\s*API/);
  await expect(row).toContainText(review.checksum);
  await expect(row.getByRole("list", { name: "Changes" })).toContainText(/amount.*500.*50/);
  await expect(row).toContainText("<b>One</b> itemU+202E only");
  await expect(row.getByRole("link", { name: "Open review" })).toHaveAttribute("href", `/reviews/${review.id}`);
  expect(await page.content()).not.toContain("not-for-the-screen");
  await expectAccessible(page);

  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.locator("html")).toHaveClass(/dark/);
  expect(await fitsWidth(page)).toBe(true);
  await expectAccessible(page);
});

test("filters and pages live in the address", async ({ page, agent, signInAs }) => {
  await Promise.all(Array.from({ length: 52 }, () => agent.create(refund())));
  await agent.registerTools([{ name: "issue_refund" }]);
  await signInAs("manager");
  await openHistory(page);
  await page.getByLabel("Person or agent").fill(agent.name);
  await toggleActions(page, "Created");
  await page.getByRole("button", { name: "Filter" }).click();
  await expect(page).toHaveURL(/action=review\.created/);
  await expect(rowsOf(page)).toHaveCount(50);

  await page.getByRole("link", { name: "Older" }).click();
  await expect(rowsOf(page)).toHaveCount(2);
  await page.reload();
  await expect(rowsOf(page)).toHaveCount(2);
  await expect(page.getByLabel("Person or agent")).toHaveValue(agent.name);

  await toggleActions(page, "Created", "Tools registered");
  await page.getByRole("button", { name: "Filter" }).click();
  await rowsOf(page).getByRole("button", { name: "registered 1 tool" }).click();
  await expect(rowsOf(page)).toContainText(/Added\s*issue_refund/);
  await page.goBack();
  await expect(page.getByLabel("Action", { exact: true })).toHaveText("Created");
  await page.getByRole("button", { name: "Clear" }).click();
  await expect(page.getByLabel("Person or agent")).toHaveValue("");
});

test("dates are the reader's days, and a bad filter is named", async ({ newPage, signInAs }) => {
  const { page } = await signInAs("admin", await newPage({ timezoneId: "Asia/Tokyo" }));
  await openHistory(page);
  await page.getByLabel("From").fill("2020-03-01");
  await page.getByLabel("To", { exact: true }).fill("2020-03-01");
  await page.getByRole("button", { name: "Filter" }).click();
  await expect(page.getByRole("heading", { name: "No rows match" })).toBeVisible();
  expect(Object.fromEntries(new URL(page.url()).searchParams)).toEqual({
    from: "2020-03-01",
    to: "2020-03-01",
    zone: "Asia/Tokyo",
  });
  await page.reload();
  await expect(page.getByLabel("From")).toHaveValue("2020-03-01");

  await page.goto("/audit?review=last+week&to=soon");
  await expect(page.getByLabel("Review", { exact: true })).toHaveAccessibleDescription(/Give a number/);
  await expect(page.getByLabel("To", { exact: true })).toHaveAccessibleDescription(/Must be a date/);
  await expectAccessible(page);
});

test("an operator is turned away", async ({ page, signInAs }) => {
  await signInAs("operator");
  await page.goto("/audit");
  await expect(page).toHaveURL("/forbidden");
  await expect(rowsOf(page)).toHaveCount(0);
});

test("a search by agent and tool is exported, and leads to a record that prints", async ({
  page,
  agent,
  apiAs,
  signInAs,
}) => {
  const review = await agent.create(refund());
  await agent.create({ pending_action: { tool: "another_tool", arguments: {} } });
  const operator = await apiAs("operator");
  const shown = (await operator.read(review)).tool_call.arguments;
  await operator.decide(review, "edit", { arguments: { ...shown, amount: 50 }, note: "=1+1" });
  await agent.resume(review);
  await agent.report(review, "succeeded", { result: { refund: "R-77" } });

  await signInAs("manager");
  await openHistory(page);
  await page.getByLabel("About agent").fill(agent.name);
  await page.getByLabel("Tool").fill("issue_refund");
  await page.getByRole("button", { name: "Filter" }).click();
  await expect(rowsOf(page)).toHaveCount(4);
  for (const [format, lines, note] of [
    ["CSV", 5, `"'=1+1"`],
    ["JSON Lines", 4, '"note":"=1+1"'],
  ]) {
    const download = page.waitForEvent("download");
    await page.getByRole("button", { name: `Export these rows as ${format}` }).click();
    const text = readFileSync(await (await download).path(), "utf8");
    expect(text.trim().split("\n")).toHaveLength(lines);
    expect(text).toContain(note);
  }

  await rowsOf(page).first().getByRole("button").first().click();
  await page.getByRole("link", { name: "Printable record" }).click();
  await expect(page.getByRole("list", { name: "History" }).locator("> li")).toHaveText([
    /asked to make the call/,
    /approved the call with edits.*What they saw.*Before: 500\sAfter: +50/s,
    /resumed/,
    /succeeded/,
  ]);
  await expect(page.getByRole("main")).toContainText(`Edited and approved by ${operator.email}`);
  await expect(page.getByRole("main")).toContainText("R-77");
  expect(await page.content()).not.toContain("not-for-the-screen");
  await expectAccessible(page);

  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  await expect(page.getByRole("button")).toHaveCount(0);
  expect(await page.getByRole("main").evaluate((main) => main.scrollHeight <= main.clientHeight)).toBe(true);
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(255, 255, 255)");
});

test("a manager verifies the history, saves its head, and is told of a head that was changed", async ({
  page,
  signInAs,
}) => {
  await signInAs("manager");
  await openHistory(page);
  await page.getByRole("button", { name: "Verify" }).click();
  const dialog = page.getByRole("dialog");
  const verify = () => dialog.getByRole("button", { name: "Verify now" }).click();
  await verify();
  await expect(dialog.getByRole("status").first()).toContainText("The history is whole");
  await expectAccessible(page);

  const saving = page.waitForEvent("download");
  await dialog.getByRole("link", { name: "Save the newest head" }).click();
  const head = JSON.parse(readFileSync(await (await saving).path(), "utf8"));
  await expect(dialog).toContainText(head.public_key);
  await dialog.getByLabel("Kept head").fill(JSON.stringify({ ...head, position: head.position + 1 }));
  await verify();
  await expect(dialog.getByRole("alert")).toContainText("was changed");
});
