import { expect, expectAccessible, test } from "./support";
import { openReview, refund, retype } from "./support/review-page";

test("an operator approves, then watches the agent resume and report", async ({ page, signInAs, agent }) => {
  const review = await agent.create(refund());
  const other = await agent.create(refund());
  await signInAs("operator");
  const { bar, call, note, press, status, timeline } = await openReview(page, review);
  await expect(call).toContainText("issue_refund");
  await expectAccessible(page);

  await press("Approve");
  await note.fill("Checked the order");
  await press("Add context for the agent");
  await bar.getByLabel("New context").fill("The card has expired");
  await expectAccessible(page);
  await press("Approve and run");
  await expect(status).toContainText(`Waiting for ${agent.name} to resume`);
  await expect(bar).toBeFocused();

  const { json } = await agent.resume(review);
  expect(json).toMatchObject({ action: "run", tool_call: { arguments: { order: "A-17", amount: 500 } } });
  expect(json.message).toContain("The card has expired");
  await expect(status).toContainText("Waiting for the outcome");
  await agent.report(review, "succeeded", { result: { reference: "R-900" } });
  await expect(status).toContainText("it succeeded");
  await expect(timeline).toContainText(/approved the call.*Checked the order.*resumed.*R-900/s);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.locator("html")).toHaveClass(/dark/);
  await expectAccessible(page);

  await bar.getByRole("link", { name: "Next review" }).click();
  await expect(page).not.toHaveURL(new RegExp(review.id));
  await expect(bar.getByRole("button", { name: "Reject" })).toBeVisible();
  expect((await agent.read(other)).status).toBe("pending");
});

test("an edit is refused at its field, then shown as a diff before it commits", async ({ page, signInAs, agent }) => {
  const review = await agent.create(refund());
  await signInAs("operator");
  const { bar, call, editor, press, status } = await openReview(page, review);

  await press("Edit", "Review changes");
  await expect(bar.getByRole("alert")).toContainText("Nothing is changed");
  await retype(editor, "500", "5000,");
  await press("Review changes");
  await expect(editor).toHaveAccessibleDescription(/at line \d/);
  await retype(editor, "5000,", "5000");
  await press("Review changes");
  await expect(editor).toHaveAccessibleDescription(/amount: .*1000/);
  await expectAccessible(page);

  await retype(editor, "5000", "50");
  await press("Review changes");
  await expect(bar.getByRole("list", { name: "Changes" })).toHaveText(/amount.*Before500After50$/);
  await expectAccessible(page);
  expect((await agent.read(review)).status).toBe("pending");

  await press("Run with these changes");
  await expect(status).toContainText("Edited and approved");
  await expect(call).toHaveText(/as edited.*amount50$/);
  await expect(page.getByRole("heading", { name: "Changed from the agent's proposal" })).toBeVisible();
  expect((await agent.resume(review)).json.tool_call.arguments).toEqual({ order: "A-17", amount: 50 });
});

test("a rejection takes no second step, and marks a repeat of the call", async ({ page, signInAs, agent }) => {
  const review = await agent.create(refund({ risk_level: "critical" }));
  await signInAs("operator");
  const { note, press, status } = await openReview(page, review);
  await press("Reject");
  await note.fill("Refunded already");
  await press("Reject and stop");
  await expect(status).toContainText("The call did not run");
  expect((await agent.resume(review)).json.action).toBe("abort");

  await openReview(page, await agent.create(refund({ risk_level: "critical" })));
  await expect(page.getByRole("article")).toContainText(/Rejected before.*Refunded already/s);
});

test("an alternative is sent in place of the call", async ({ page, signInAs, agent }) => {
  const review = await agent.create(refund({ decision_options: ["approve", { id: "credit", label: "Give credit" }] }));
  await signInAs("operator");
  const { bar, button, press, status } = await openReview(page, review);
  await expect(button("Edit")).toHaveCount(0);
  await press("Answer", "Answer without running");
  await expect(bar.getByRole("alert")).toContainText("Choose an alternative");
  await bar.getByRole("radio", { name: "Give credit" }).check();
  await expectAccessible(page);
  await press("Answer without running");
  await expect(status).toContainText("Answered by");
  const { json } = await agent.resume(review);
  expect(json).toMatchObject({ action: "continue", review: { decision: { option: "credit" } } });
});

test("high risk takes a second step that restates the call", async ({ page, signInAs, agent }) => {
  const review = await agent.create(refund({ risk_level: "high" }));
  await signInAs("operator");
  const { bar, press, status } = await openReview(page, review);
  await press("Approve", "Continue");
  await expect(bar).toContainText(/high risk.*issue_refund.*amount500/s);
  await expectAccessible(page);
  expect((await agent.read(review)).status).toBe("pending");
  await press("Yes, approve and run");
  await expect(status).toContainText("Approved by");
});

test("a decision can be revoked until the agent collects it", async ({ page, signInAs, agent }) => {
  const review = await agent.create(refund());
  await signInAs("operator");
  const { button, note, press, status } = await openReview(page, review);
  await press("Approve", "Approve and run", "Revoke");
  await note.fill("Wrong order");
  await press("Revoke and reopen");
  await expect(page.getByRole("article")).toContainText(/Reopened by.*Wrong order/s);
  expect((await agent.resume(review)).status).toBe(202);

  await press("Approve", "Approve and run");
  await expect(button("Revoke")).toBeVisible();
  await agent.resume(review);
  await expect(status).toContainText("has resumed");
  await expect(button("Revoke")).toHaveCount(0);
});

test("a stale approval comes back with what changed", async ({ page, signInAs, agent }) => {
  const review = await agent.create(refund({ preconditions: { order: "v1" } }));
  await signInAs("operator");
  const { press, status } = await openReview(page, review);
  await press("Approve", "Approve and run");
  await expect(status).toContainText("Approved by");

  const now = { preconditions: { order: "v2" } };
  expect((await agent.resume(review, now)).json.code).toBe("stale");
  await expect(page.getByText("Reopened: the approval went stale")).toBeVisible();
  await expect(page.getByRole("list", { name: "What changed" }).first()).toContainText("was v1, now v2");
  await expectAccessible(page);
  await press("Approve", "Approve and run");
  await expect(status).toContainText("Approved by");
  expect((await agent.resume(review, now)).json.action).toBe("run");
});

test("an auditor, and the person for whom the agent acts, get no way to approve", async ({
  page,
  signInAs,
  agent,
  newPage,
}) => {
  const operator = await signInAs("operator");
  const review = await agent.create(refund({ requested_by: operator.email }));
  const own = await openReview(page, review);
  await expect(own.status).toContainText("someone else has to approve");
  await expect(own.bar.getByRole("button")).toHaveText(["Answer", "Reject"]);

  const auditor = await signInAs("auditor", await newPage());
  const audited = await openReview(auditor.page, review);
  await expect(audited.status).toHaveText("Waiting for a decision.");
  await expect(audited.bar.getByRole("button")).toHaveCount(0);
});
