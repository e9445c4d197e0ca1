import { incompleteTask } from "../test/payloads";
import { test as base, expect, expectAccessible, ownInstall, unique } from "./support";
import { openReview, partsOf, refund, retype } from "./support/review-page";

// A policy holds for a whole install, so these tests have one of their own.
const test = base.extend({ install: ownInstall() });

const apply = (install, ...rules) => install.runJson(["policy", "apply", "-"], { input: JSON.stringify({ rules }) });

test("an approver takes back her approval, and then her rejection", async ({
  page,
  install,
  signInAs,
  apiAs,
  agent,
}) => {
  await apply(install, { name: "two", when: { agent: agent.name }, effect: "review", approvals: 2 });
  await apiAs("operator");
  await signInAs("operator");
  const review = await agent.create(refund());
  const { button, press, status, timeline } = await openReview(page, review);
  await press("Approve", "Give approval 1 of 2", "Take back");
  await expectAccessible(page);
  await press("Take back my approval");
  await expect(status).toContainText("0 of 2 approvals");
  await expect(timeline).toContainText("took back their approval");

  await press("Reject", "Reject and stop", "Revoke", "Revoke and reopen");
  await expect(button("Approve")).toBeVisible();
  await press("Reject", "Reject and stop");
  await expect(button("Revoke")).toBeVisible();
  expect((await agent.resume(review)).json.action).toBe("abort");
  await expect(button("Revoke")).toHaveCount(0);
});

test("revoking an edit brings back the agent's proposal", async ({ page, signInAs, agent }) => {
  const review = await agent.create(refund());
  await signInAs("operator");
  const { bar, call, press, status } = await openReview(page, review);
  await press("Edit");
  await retype(bar.getByLabel("amount", { exact: true }), "500", "999");
  await press("Review changes", "Run with these changes", "Revoke");
  await expect(call).toContainText("999");
  await expect(bar).toContainText("The edits are undone");
  await press("Revoke and reopen");
  await expect(call).not.toContainText("999");
  await press("Approve", "Approve and run");
  await expect(status).toContainText("Approved by");
  expect((await agent.resume(review)).json.tool_call.arguments.amount).toBe(500);
});

test("a forwarded task is found under Halted, and its halt is lifted there", async ({
  page,
  install,
  signInAs,
  agent,
  newAgent,
}) => {
  const receiver = await newAgent();
  await apply(install, { name: "hand on", when: { agent: agent.name }, effect: "forward", to_agent: receiver.name });
  const task_id = unique("task");
  const review = await agent.create(incompleteTask({ task_id }));
  await receiver.resume(await receiver.read(review));
  expect((await agent.send("POST", "/reviews", refund({ task_id }))).json.code).toBe("task_halted");

  await signInAs("manager");
  await page.goto("/");
  const halted = page.getByRole("link", { name: /^Halted/ });
  await expect(halted).toContainText("1");
  await halted.click();
  const { button, note, press, rows, timeline } = partsOf(page);
  await rows.click();
  await expect(page.getByText("The task is still halted")).toBeVisible();
  await press("Lift halt");
  await note.fill("The receiver is stuck");
  await expectAccessible(page);
  await press("Lift the halt");
  await expect(timeline).toContainText(/lifted the halt.*The receiver is stuck/s);
  await expect(button("Lift halt")).toHaveCount(0);
  await expect(halted).not.toContainText("1");
  await agent.create(refund({ task_id }));
});

test("a call that a rule has come to deny is rejected in place of the approval", async ({
  page,
  install,
  signInAs,
  agent,
}) => {
  const review = await agent.create(refund());
  await signInAs("operator");
  const { version } = await apply(install, { name: "never", when: { agent: agent.name }, effect: "deny" });
  await expect.poll(async () => (await agent.create(refund())).policy.version).toBe(version);
  const { bar, press } = await openReview(page, review);
  await press("Approve", "Approve and run");
  await expect(bar).toContainText("Denied by the rule “never”");
  expect((await agent.resume(review)).json.action).toBe("abort");
});
