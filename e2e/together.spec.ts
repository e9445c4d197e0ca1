import { toolFailure } from "../test/payloads";
import { expect, expectAccessible, signIn, test, unique } from "./support";
import { openReview } from "./support/review-page";

const refund = (amount, rest = {}) => ({ pending_action: { tool: "issue_refund", arguments: { amount } }, ...rest });

async function choose(page, command) {
  await page.getByRole("button", { name: "More for this review" }).click();
  await page.getByRole("menuitem", { name: command }).click();
}

test("two people work on a review, with its precedent, its turn and its session", async ({
  page,
  newPage,
  signInAs,
  agent,
  apiAs,
  browserErrors,
}) => {
  test.slow();
  // The review ends out of the operator's sight.
  browserErrors.allow(/404.*\/api\/ui\/reviews\//);
  const [operator, manager, phone] = await Promise.all([
    signInAs("operator"),
    apiAs("manager"),
    newPage({ viewport: { width: 360, height: 740 }, timezoneId: "Asia/Tokyo" }),
  ]);
  await signIn(phone, manager);

  const failed = await agent.create(refund(20));
  await manager.decide(failed, "approve");
  await agent.resume(failed);
  await agent.report(failed, "failed");
  await manager.decide(await agent.create(refund(900)), "reject", { note: "Too much." });

  const session_id = `../${unique("run")}?a=1&b#c %2F "\ud83d`;
  const turn = { session_id, group_id: "turn-2" };
  const earlier = await agent.create(refund(5, { session_id }));
  await manager.decide(earlier, "approve", { note: "Within the limit." });
  await agent.resume(earlier);
  await agent.report(earlier, "succeeded");
  const review = await agent.create(refund(500, turn));
  const sibling = await agent.create(refund(600, turn));
  const { timeline, call } = await openReview(page, review);
  const article = page.getByRole("article");
  const dialog = page.getByRole("dialog");

  await test.step("precedent", async () => {
    const precedent = page.getByRole("region", { name: "Precedent" });
    await expect(precedent).toHaveText(
      "The last 3 calls of this tool: 2 approved, 1 rejected. Outcomes: 1 succeeded, 1 failed.",
    );
    await page.keyboard.press("p");
    await expect(precedent.getByRole("link")).toHaveText([/Succeeded/, /Rejected.*Too much\./, /Failed/]);
  });

  await test.step("the calls of one turn lead to each other", async () => {
    const calls = page.getByRole("list", { name: "Calls of this model turn" }).getByRole("link");
    await expect(calls).toHaveText([/500.*This one/, /600.*Pending/]);
    await expectAccessible(page);
    await calls.last().click();
    await expect(call).toContainText("600");
    await calls.first().click();
    await expect(call).toContainText("500");
  });

  await test.step("take, see a colleague, assign and release", async () => {
    await page.keyboard.press("t");
    await expect(article).toContainText(/Assigned to you\. That lapses in (29|30)m\./);
    await openReview(phone, review);
    await expect(phone.getByRole("article")).toContainText(`Assigned to ${operator.email}`);
    await expect(phone.getByRole("article")).toContainText("also has this open");
    expect(await phone.evaluate(() => document.querySelector("article").scrollWidth)).toBeLessThanOrEqual(360);

    await page.keyboard.press("Shift+T");
    await dialog.getByLabel("Assignee").selectOption(manager.email);
    await dialog.getByRole("button", { name: "Assign" }).click();
    await expect(phone.getByRole("article")).toContainText("Assigned to you");
    await choose(phone, "Release the review");
    await expect(timeline).toContainText(`${manager.email} let the review go`);
    await expect(article).not.toContainText("Assigned to");
  });

  await test.step("a comment survives a reload and a lost connection, and is text", async () => {
    const box = page.getByLabel("Comment", { exact: true });
    const text = "<b>Ask</b> accounts, then decide";
    await page.keyboard.press("c");
    await page.keyboard.type(text);
    await openReview(page, review);
    await expect(box).toHaveValue(text);

    browserErrors.allow(/ERR_FAILED/);
    const isPage = (url) => url.pathname === `/reviews/${review.id}`;
    await page.route(isPage, (route) => route.abort());
    await box.press("ControlOrMeta+Enter");
    await expect(article.getByRole("alert")).toContainText("The server did not confirm this.");
    await page.unroute(isPage);
    await box.press("ControlOrMeta+Enter");
    await expect(box).toHaveValue("");
    await expect(timeline).toContainText(text);
    await expect(phone.getByRole("list", { name: "Timeline" })).toContainText(text);
    await choose(phone, "Comment");
    await expect(phone.getByLabel("Comment", { exact: true })).toBeFocused();
  });

  await test.step("extend, by a span and to a time in the reader's zone", async () => {
    await page.keyboard.press("d");
    await dialog.getByLabel("Why").fill("Waiting for accounts.");
    await expectAccessible(page);
    await page.keyboard.press("ControlOrMeta+Enter");
    await expect(timeline).toContainText(/extended the deadline.*Waiting for accounts\./);
    expect(Date.parse((await agent.read(review)).deadline) - Date.parse(review.deadline)).toBe(3_600_000);

    const day = new Date(Date.now() + 10 * 86_400_000).toISOString().slice(0, 10);
    await choose(phone, "Extend the deadline");
    await phone.getByLabel("Extend by").selectOption("Until a set time");
    await phone.getByLabel("New deadline").fill("2020-01-01T09:00");
    await phone.getByRole("button", { name: "Extend" }).click();
    await expect(phone.getByRole("dialog").getByRole("alert")).toContainText("earlier than the present deadline");
    await phone.getByLabel("New deadline").fill(`${day}T21:00`);
    await phone.getByRole("button", { name: "Extend" }).click();
    await expect(phone.getByRole("dialog")).toBeHidden();
    expect((await agent.read(review)).deadline).toBe(`${day}T12:00:00.000Z`);
  });

  await test.step("a move out of sight ends on a message", async () => {
    await page.keyboard.press("m");
    await dialog.getByLabel("To the queue").selectOption("managers");
    await dialog.getByLabel("Why").fill("Above my limit.");
    await dialog.getByRole("button", { name: "Move" }).click();
    await expect(page.getByRole("heading", { name: `Review #${review.number} is now with managers` })).toBeVisible();
    await expect(phone.getByRole("list", { name: "Timeline" })).toContainText(/managers queue.*Above my limit\./);
  });

  await test.step("the session shows what each may see, live and in pages", async () => {
    await openReview(page, sibling);
    await page.keyboard.press("o");
    await phone.getByRole("link", { name: "its session" }).click();
    const stepsOn = (on) => on.getByRole("list", { name: "Reviews of this session" }).getByRole("listitem");
    await expect(stepsOn(page)).toHaveText([/Approved by .* it succeeded\.Within the limit\./, /600.*Waiting in/]);
    await expect(stepsOn(phone)).toHaveText([/Succeeded/, /500.*managers queue/, /600.*Same model turn/]);
    await phone.close();

    for (let amount = 1; amount <= 48; amount++)
      await agent.withdraw(await agent.create(refund(amount, { session_id })));
    await agent.create(toolFailure({ session_id }));
    await page.getByRole("button", { name: "Show later reviews" }).click();
    await expect(stepsOn(page)).toHaveCount(51);
    await expect(stepsOn(page).last()).toContainText("Tool failure");
    await page.reload();
    await stepsOn(page).first().getByRole("link").click();
    await expect(page).toHaveURL(new RegExp(earlier.id));

    await page.goto(`/sessions?agent=${agent.name}&id=none`);
    await expect(page.getByRole("heading", { name: "Session not found" })).toBeVisible();
  });
});
