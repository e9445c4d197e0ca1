import { expect, expectAccessible, fitsWidth, test } from "./support";

test.use({ timezoneId: "Asia/Tokyo" });

const call = (tool) => ({ pending_action: { tool, arguments: { n: 1 } } });
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));

test("an admin goes from an alert and the figures to reviews, thresholds and a rule", async ({
  page,
  agent,
  newAgent,
  apiAs,
  signInAs,
  newPage,
  browserErrors,
}) => {
  test.slow();
  const operator = await apiAs("operator");
  await times(20, async () => operator.decide(await agent.create(call("look_up")), "approve"));
  await operator.decide(await agent.create(call("pay")), "edit", { arguments: { n: 2 } });
  await times(3, async () => operator.decide(await agent.create(call("pay")), "reject"));
  await times(2, () => agent.create({ kind: "clarification" }));
  await times(20, (index) => agent.send("POST", "/tasks", { task_id: `task-${index}`, status: "succeeded" }));
  const idle = await newAgent();
  await signInAs("admin");
  await page.goto("/");

  await test.step("loading, failure and emptiness each look different", async () => {
    browserErrors.allow(/api\/ui\/insights/);
    const held = new Promise((resolve) => page.route("**/api/ui/insights?*", resolve, { times: 1 }));
    await page.getByRole("link", { name: "Insights" }).click();
    await expect(page.getByText("Loading the figures")).toBeAttached();
    await (await held).abort();
    await expect(page.getByRole("heading", { name: "The figures could not be read" })).toBeVisible();
    await page.getByRole("button", { name: "Try again" }).click();
    await expect(page.getByRole("list", { name: "Totals" })).toBeVisible();
    await page.getByLabel("Agent", { exact: true }).selectOption(idle.name);
    await expect(page.getByRole("heading", { name: "No reviews in this period" })).toBeVisible();
  });

  const totals = page.getByRole("list", { name: "Totals" });
  const alerts = page.getByRole("list", { name: "Alerts" });
  const volume = page.getByRole("region", { name: "Volume" });

  await test.step("the period and the agent live in the address", async () => {
    await page.getByLabel("Agent", { exact: true }).selectOption(agent.name);
    await page.getByRole("button", { name: "7 days" }).click();
    await expect(page).toHaveURL(/period=7d/);
    await page.reload();
    await expect(page.getByRole("button", { name: "7 days" })).toHaveAttribute("aria-pressed", "true");
    await expect(totals).toContainText(/Reviews26.*Waiting now2/);
    await expect(alerts).toContainText(`2 of 26 payloads from ${agent.name} failed validation`);
    await expect(page.getByRole("row", { name: /^pay/ })).toContainText(/4–25%75%/);
  });

  await test.step("a chart's table opens by keyboard, with the reader's days", async () => {
    await volume.locator("summary").press("Enter");
    await expect(volume.getByRole("row")).toHaveCount(8);
    await expect(volume.getByRole("table").getByRole("link").first()).toHaveAttribute("href", /from=[\d-]+T15%3A00/);
    await expectAccessible(page);
  });

  await test.step("figures, bars and rows lead to as many reviews", async () => {
    const leads = [
      [alerts.getByRole("link", { name: "See the 2 reviews" }), 2],
      [page.getByRole("link", { name: "75%" }), 3],
      [page.getByRole("region", { name: "Backlog" }).locator("[aria-hidden] a").last(), 2],
    ];
    for (const [link, count] of leads) {
      await link.click();
      await expect(page).toHaveURL(/view=all/);
      await expect(page.getByRole("list", { name: "Reviews" }).getByRole("link")).toHaveCount(count);
      await page.goBack();
    }
  });

  await test.step("it fits a phone, in the dark", async () => {
    await page.setViewportSize({ width: 360, height: 740 });
    await page.emulateMedia({ colorScheme: "dark" });
    await expect(page.locator("html")).toHaveClass(/dark/);
    await page.getByRole("button", { name: "Operator" }).click();
    await expect(page.getByRole("row", { name: operator.email }).first()).toContainText("24");
    await expect(volume).toBeVisible();
    expect(await fitsWidth(page)).toBe(true);
    await expectAccessible(page);
  });

  await test.step("a higher threshold ends the alert, and a bad one is refused at its field", async () => {
    await page.getByRole("button", { name: "Thresholds" }).click();
    const field = page.getByRole("dialog").getByLabel("Validation failures");
    await field.fill("200");
    await page.getByRole("button", { name: "Save thresholds" }).click();
    await expect(field).toHaveAccessibleDescription("Enter a number from 0 to 100");
    await expectAccessible(page);
    await field.fill("10");
    await page.getByRole("button", { name: "Save thresholds" }).click();
    await expect(page.getByRole("columnheader", { name: "Validation failures (limit 10%)" })).toBeAttached();
    await expect(alerts).toBeHidden();
  });

  await test.step("a tool that is always approved opens as a rule in the dry run", async () => {
    await expect(page.getByRole("list", { name: "Suggested rules" }).getByRole("listitem")).toHaveCount(1);
    await page.getByRole("link", { name: "Try an allow rule for look_up" }).click();
    await expect(page).toHaveURL(/settings\/policy/);
    await expect(page.getByRole("dialog", { name: "Dry run" })).toContainText(`allow look_up for ${agent.name}`);
  });

  await test.step("an operator has no insights", async () => {
    const { page: other } = await signInAs("operator", await newPage());
    await other.goto("/insights");
    await expect(other).toHaveURL(/forbidden/);
    await expect(other.getByRole("link", { name: "Insights" })).toBeHidden();
    expect((await other.request.get("/api/ui/insights")).status()).toBe(403);
  });
});
