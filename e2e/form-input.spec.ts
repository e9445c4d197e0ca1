import { expect, test, unique } from "./support";
import { addLatency } from "./support/latency";
import { openReview, partsOf, refund } from "./support/review-page";

test("a number is taken as people type it, unless it can be read two ways", async ({ page, signInAs, agent }) => {
  const review = await agent.create(refund());
  await signInAs("operator");
  const { bar, press, status } = await openReview(page, review);
  const amount = bar.getByLabel("amount", { exact: true });
  await press("Edit");
  await amount.fill("1,200");
  await press("Review changes");
  await expect(amount).toHaveAccessibleDescription(/A comma can mean thousands or decimals/);

  await amount.fill("");
  await amount.pressSequentially(" +120.50 ");
  await expect(amount).toHaveValue(" +120.50 ");
  await amount.blur();
  await expect(amount).toHaveValue("120.50");
  await press("Review changes", "Run with these changes");
  await expect(status).toContainText("Edited and approved");
  expect((await agent.resume(review)).text).toContain('"amount":120.50');
});

test("a refusal is in plain words, with a line number only beside the YAML", async ({ page, signInAs }) => {
  await signInAs("admin");
  await page.goto("/account");
  await addLatency(page);
  const name = page.getByLabel("Name", { exact: true });
  await name.fill("n".repeat(1000));
  await name.press("Enter");
  await expect(name).toHaveAccessibleDescription(/^(Must be|Use) at most \d+ characters/);
  await expect(name).toBeFocused();

  await page.goto("/settings/policy?tab=yaml");
  await page.getByLabel("Policy as YAML").fill(`rules:\n  - name: ${"n".repeat(1000)}\n    effect: deny\n`);
  await page.getByRole("button", { name: "Dry run" }).click();
  const faults = page.getByRole("alert").filter({ hasText: "The working copy is not valid" }).getByRole("listitem");
  await expect(faults).toHaveText(/^Line 2, rule “n+”, name: Must be at most \d+ characters long$/);
  await page.getByRole("link", { name: "Rules" }).click();
  await expect(faults).toHaveText(/^Rule “n+”, name: Must be at most \d+ characters long$/);
});

test("a ticked review stays ticked when arrivals push it off the page", async ({ page, signInAs, agent }) => {
  const tool = unique("tool");
  const post = (severity) => agent.create({ severity, pending_action: { tool, arguments: { id: unique("id") } } });
  const [first, second] = [await post("low"), await post("low")];
  await signInAs("manager");
  await page.goto(`/?agent=${agent.name}`);
  await addLatency(page);
  const { rows } = partsOf(page);
  const ticks = page.getByRole("list", { name: "Reviews" }).getByRole("checkbox");
  const selected = page.getByRole("region", { name: "Selected reviews" });
  await ticks.nth(0).check();
  await ticks.nth(1).check();

  const arrivals = await Promise.all(Array.from({ length: 50 }, () => post("critical")));
  await expect(rows).toHaveCount(52);
  await expect(ticks.last()).toBeChecked();
  await expect(selected).toContainText("2 selected");

  await agent.withdraw(first);
  await expect(selected).toContainText(/1 selected\s*1 left the list/);
  await selected.getByRole("button", { name: "Reject" }).click();
  await page.getByRole("button", { name: "Reject 1 review" }).click();
  await expect.poll(async () => (await agent.read(second)).status).toBe("rejected");
  await Promise.all(arrivals.map((review) => agent.withdraw(review)));
});
