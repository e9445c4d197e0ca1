import { toolFailure } from "../test/payloads";
import { expect, expectAccessible, submitSignIn, test, unique } from "./support";
import { openReview, partsOf, refund } from "./support/review-page";

const named = (tool, rest = {}) => ({ pending_action: { tool, arguments: {} }, ...rest });
const rowOf = (page, review) => page.getByRole("list", { name: "Reviews" }).locator(`a[href*="${review.id}"]`);

test("reviews arrive without a reload, by priority and then deadline", async ({ page, signInAs, newAgent }) => {
  const agent = await newAgent();
  await agent.create(named("third", { risk_level: "high", timeout_threshold: "20m" }));
  await signInAs("operator");
  await page.goto("/");
  const rows = partsOf(page).rows.filter({ hasText: agent.name });
  await expect(rows).toHaveText([/third.*\d+m left.*Checkpoint.*High risk/i]);

  await agent.create(named("second", { risk_level: "high", timeout_threshold: "5m" }));
  await agent.create(named("first", { risk_level: "critical" }));
  await expect(rows).toHaveText([/first/i, /second/i, /third/i]);
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.locator("html")).toHaveClass(/dark/);
  await expectAccessible(page);
});

test("an urgent arrival moves neither the rows nor the focus of someone who is typing", async ({
  page,
  signInAs,
  agent,
}) => {
  const review = await agent.create(refund({ risk_level: "high" }));
  await signInAs("operator");
  const { note, press } = await openReview(page, review);
  await press("Reject");
  await note.pressSequentially("Half a ");
  const before = await rowOf(page, review).boundingBox();

  const urgent = await agent.create(named("urgent", { risk_level: "critical" }));
  await expect(page.getByRole("button", { name: /\d+ new/ })).toBeVisible();
  await page.keyboard.type("thought");
  await expect(note).toHaveValue("Half a thought");
  expect(await rowOf(page, review).boundingBox()).toEqual(before);

  await press("Reject and stop");
  await expect(rowOf(page, urgent)).toBeVisible();
  await expect(rowOf(page, review)).toContainText("Rejected");
  await expect(rowOf(page, review)).toHaveAttribute("aria-current", "page");
});

test("a halted task is listed until its review is reopened and requeued", async ({
  page,
  signInAs,
  agent,
  newAgent,
}) => {
  const receiver = await newAgent();
  const review = await agent.create(toolFailure({ task_id: unique("task") }));
  await signInAs("operator");
  const { bar, press, status } = await openReview(page, review);
  await press("Reject", "Reject and stop");
  await expect(status).toContainText("The task stays halted");

  await page.goto("/?view=closed");
  await expect(rowOf(page, review)).toContainText("Rejected");
  await page.getByRole("link", { name: /^Halted/ }).click();
  await rowOf(page, review).click();
  await expect(page).toHaveURL(/reviews\/.*view=halted/);
  await press("Revoke", "Revoke and reopen", "Requeue");
  await bar.getByLabel("New context").fill("The service is back");
  await bar.getByLabel("Who goes on").selectOption(receiver.name);
  if (review.requires_confirmation) await press("Continue");
  await bar.getByRole("button", { name: /requeue the task/i }).click();
  await expect(status).toContainText(`Waiting for ${receiver.name} to resume`);
});

test("a long queue is paged", async ({ page, signInAs, agent }) => {
  const reviews = await Promise.all(
    Array.from({ length: 55 }, () => agent.create(named("bulk", { risk_level: "critical" }))),
  );
  await signInAs("operator");
  await page.goto("/");
  const { rows } = partsOf(page);
  await expect(rows).toHaveCount(50);
  await page.getByRole("button", { name: "Show more reviews" }).click();
  await expect(rows.filter({ hasText: agent.name })).toHaveCount(55);
  await Promise.all(reviews.map((review) => agent.withdraw(review)));
  await expect(rows.filter({ hasText: agent.name })).toHaveCount(0);
});

test("a dropped connection shows a banner and keeps the rows", async ({ page, signInAs, agent, browserErrors }) => {
  browserErrors.allow(/ERR_FAILED/);
  const review = await agent.create(refund({ risk_level: "critical" }));
  await signInAs("operator");
  await page.goto("/");
  const banner = page.getByRole("status", { name: "Connection" });
  await page.route("**/api/ui/**", (route) => route.abort());
  await expect(banner).toContainText("Connection lost");
  await expect(rowOf(page, review)).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("link", { name: "Closed" }).click();
  await expect(page.getByRole("heading", { name: "The queue did not load" })).toBeVisible();
  await page.unroute("**/api/ui/**");
  await expect(banner).toBeEmpty();
});

test("an ended sign-in leads to the sign-in page and back to the unsent text", async ({
  page,
  signInAs,
  agent,
  browserErrors,
}) => {
  browserErrors.allow(/401/);
  const review = await agent.create(refund());
  const user = await signInAs("operator");
  const { note, press } = await openReview(page, review);
  await press("Reject");
  await note.fill("Still here");
  await page.context().clearCookies();

  await page.waitForURL(/sign-in/);
  await submitSignIn(page, user);
  await expect(note).toHaveValue("Still here");
});

test("an address with no review says so", async ({ page, signInAs, browserErrors }) => {
  browserErrors.allow(/404/);
  await signInAs("operator");
  await page.goto("/reviews/nothing");
  await expect(page.getByRole("heading", { name: "Review not found" })).toBeVisible();
  await page.goto("/nowhere");
  await expect(page.getByRole("heading", { name: "Page not found" })).toBeVisible();
  await expectAccessible(page);
});

test("the navigation follows the role, and the chosen theme lasts", async ({ page, signInAs }) => {
  await signInAs("auditor");
  await page.goto("/");
  await expect(page.getByRole("navigation", { name: "Main" }).getByRole("link")).toHaveText([
    "Queue",
    "Grants",
    "Insights",
    "Audit",
  ]);
  await page.getByRole("button", { name: /Account menu/ }).click();
  await page.getByRole("menuitemradio", { name: "Dark" }).click();
  await page.reload();
  await expect(page.locator("html")).toHaveClass(/dark/);
});

test("all of an admin's tabs fit a phone", async ({ page, signInAs }) => {
  await signInAs("admin");
  await page.setViewportSize({ width: 360, height: 640 });
  await page.goto("/account");
  await page.evaluate(() => document.fonts.ready);
  await expect(page.getByRole("navigation", { name: "Main" }).getByRole("link").last()).toBeInViewport({ ratio: 1 });
});
