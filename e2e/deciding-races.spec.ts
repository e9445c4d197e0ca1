import { expect, test } from "./support";
import { openReview, refund, retype } from "./support/review-page";

/** Keeps the page from hearing of any change, until the returned function is called. */
async function deafen(page, review) {
  const path = `/api/ui/reviews/${review.id}/state`;
  const json = await page.evaluate(async (url) => (await fetch(url)).json(), path);
  await page.route(`**${path}`, (route) => route.fulfill({ json }));
  return () => page.unroute(`**${path}`);
}

test("the loser of a race sees who decided, and keeps the note", async ({ page, signInAs, agent, apiAs }) => {
  const review = await agent.create(refund());
  const winner = await apiAs("manager");
  await signInAs("operator");
  const { bar, button, note, press } = await openReview(page, review);
  await press("Reject");
  await note.fill("Looks like fraud");

  const hear = await deafen(page, review);
  const { decision } = await winner.decide(review, "approve");
  await press("Reject and stop");
  await expect(bar.getByRole("alert")).toContainText(decision.by.name);
  await hear();
  await expect(bar.getByRole("alert")).toContainText(`Approved by ${decision.by.name}`);
  await expect(note).toHaveValue("Looks like fraud");
  await expect(button("Reject and stop")).toBeDisabled();
});

test("a withdrawal refuses a late click, and changes the page", async ({ page, signInAs, agent }) => {
  const review = await agent.create(refund());
  await signInAs("operator");
  const { bar, press, status } = await openReview(page, review);
  await agent.read(review);
  await expect(page.getByText(/It last asked/)).toBeVisible();
  await press("Approve");

  const hear = await deafen(page, review);
  await agent.withdraw(review, "The customer cancelled");
  await press("Approve and run");
  await expect(bar.getByRole("alert")).toContainText(/withdr/);
  await hear();
  await expect(page.getByRole("article")).toContainText(/The agent withdrew this review.*The customer cancelled/s);
  await press("Close");
  await expect(status).toContainText(`Withdrawn by ${agent.name}`);
});

test("a review that changes under an open form must be read again", async ({ page, signInAs, agent, apiAs }) => {
  const review = await agent.create(refund({ risk_level: "high" }));
  const manager = await apiAs("manager");
  await signInAs("operator");
  const { bar, button, note, press, status, timeline } = await openReview(page, review);
  await press("Approve");
  await note.fill("Fine by me");
  await press("Continue");

  await manager.decide(review, "edit", { arguments: { order: "A-17", amount: 999 }, confirm: true });
  await manager.send("POST", `/reviews/${review.id}/revoke`, {});
  await expect(bar.getByRole("alert")).toContainText("This review changed");
  await expect(button("Yes, approve and run")).toBeDisabled();
  await expect(timeline).toContainText("999");

  await press("I have read it again");
  await expect(note).toHaveValue("Fine by me");
  await press("Continue", "Yes, approve and run");
  await expect(status).toContainText("Approved by");
});

test("a held key or a run of clicks takes one step", async ({ page, signInAs, agent }) => {
  const risky = await agent.create(refund({ risk_level: "high" }));
  const plain = await agent.create(refund());
  await signInAs("operator");
  const { bar, button, note, press, status } = await openReview(page, risky);

  await press("Approve");
  await expect(note).toBeFocused();
  await page.keyboard.down("Control");
  await page.keyboard.down("Enter");
  await expect(button("Yes, approve and run")).toBeEnabled();
  for (let repeat = 0; repeat < 10; repeat++) await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await page.keyboard.up("Control");
  await press("Back");

  await button("Continue").click({ clickCount: 4, delay: 40 });
  await press("Back");
  expect((await agent.read(risky)).status).toBe("pending");

  await openReview(page, plain);
  await press("Approve");
  await button("Approve and run").click({ clickCount: 4, delay: 100 });
  await expect(status).toContainText("Approved by");
  await expect(page).toHaveURL(new RegExp(plain.id));
  await expect(bar.getByRole("textbox")).toHaveCount(0);
});

test("half an edit outlives an upgrade and a reload", async ({ page, signInAs, agent, browserErrors }) => {
  browserErrors.allow(/status of 40[49]/);
  const review = await agent.create(refund());
  await signInAs("operator");
  const { bar, editor, note, press, status } = await openReview(page, review);
  await press("Edit");
  await retype(editor, "500", "75");
  await note.fill("Only the shipping");

  // An upgraded server no longer knows the actions of a page that was open before.
  const asUpgraded = (route) => {
    const headers = route.request().headers();
    return route.continue(headers["next-action"] ? { headers: { ...headers, "next-action": "7f".repeat(21) } } : {});
  };
  await page.route(`**/reviews/${review.id}`, asUpgraded);
  await press("Review changes");
  await expect(bar.getByRole("alert")).toContainText("did not confirm");
  await page.unroute(`**/reviews/${review.id}`);
  await Promise.all([page.waitForEvent("load"), press("Reload")]);

  await expect(editor).toContainText(/"amount": 75/);
  await expect(note).toHaveValue("Only the shipping");
  await press("Review changes", "Run with these changes");
  await expect(status).toContainText("Edited and approved");
  expect(
    await page.evaluate(() =>
      Object.keys({ ...sessionStorage, ...localStorage }).filter((key) => key.includes("draft")),
    ),
  ).toEqual([]);
});
