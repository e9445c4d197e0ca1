import { checkpoint, clarification, incompleteTask, rawContext, snapshot, toolFailure } from "../test/payloads";
import { expect, expectAccessible, test, unique } from "./support";
import { openReview } from "./support/review-page";

const topic = (page, name) =>
  page.getByRole("heading", { level: 3, name, exact: true }).locator("xpath=ancestor::section[1]");
const button = (page, name) => page.getByRole("button", { name, exact: true });

const resumed = async (agent, review, fields = {}) => (await agent.resume(review, { wait: 20, ...fields })).json;

test.beforeEach(({ signInAs }) => signInAs("operator"));

test("a checkpoint shows why it paused and all that led there", async ({ page, agent }) => {
  const earlier = Array.from({ length: 12 }, (_, index) => ({ role: "user", content: `Remark ${index + 1}.` }));
  const call = {
    role: "assistant",
    content: null,
    tool_calls: [{ function: { name: "list_exports", arguments: "{}" } }],
  };
  await openReview(
    page,
    await agent.create(
      checkpoint({
        messages: [...earlier, call, { role: "user", content: "<img src=x> Go ahead\u202e" }],
        timestamp: "2020-01-01T00:00:00Z",
        staleness_indicator: true,
        ticket: "OPS-12",
        state: "opaque-state",
      }),
    ),
  );

  await expect(
    page.getByText(/The agent says that its context may be out of date\. The agent wrote it \d+d ago/),
  ).toBeVisible();
  await expect(page.getByRole("heading", { name: "In the agent's words" })).toBeVisible();
  await expect(
    page.locator("section", { has: page.getByRole("heading", { name: "The request" }) }).last(),
  ).toContainText("Resizing a production database restarts it.");
  await expect(topic(page, "Completed steps")).toContainText(
    /Read a week of load figures.*Resize the databasePaused here/,
  );
  await expect(topic(page, "Tool history")).toContainText(/read_metrics.*peak_load0\.97/);
  await expect(topic(page, "Constraints")).toContainText("No restart while an export is running");
  await expect(topic(page, "Also posted")).toContainText("ticketOPS-12");
  await expect(page.locator("body")).not.toContainText("opaque-state");

  const conversation = topic(page, "Conversation");
  await expect(conversation).toContainText(/Calls list_exports.*<img src=x> Go aheadU\+202E/);
  await expect(conversation).not.toContainText("Remark 1.");
  await conversation.getByRole("button", { name: /8 earlier messages/ }).click();
  await expect(conversation).toContainText("Remark 1.");
  await expectAccessible(page);

  await openReview(page, await agent.create({ pending_action: { tool: "ping", arguments: {} } }));
  await expect(page.getByRole("heading", { name: "In the agent's words" })).toBeHidden();
  await expect(page.getByText("may be stale")).toBeHidden();
});

test("an incomplete task is read and requeued", async ({ page, agent }) => {
  const review = await agent.create(incompleteTask({ task_id: unique("task") }));
  await openReview(page, review);
  await expect(page.getByRole("region", { name: "Where the agent says it stopped" })).toContainText(
    /2 of 3 steps done.*limit of one hour/,
  );
  await expect(topic(page, "Done")).toContainText(/24 articles translated.*nl\/account\//);
  await expect(topic(page, "Remaining")).toContainText(/shipping articlesMedium effort.*express service/);
  await expect(topic(page, "Confidence")).toContainText(/work doneHigh.*effort leftLow/);
  await expect(topic(page, "How to resume")).toContainText("Begin with shipping/customs");
  await expectAccessible(page);

  await button(page, "Requeue").click();
  await page.getByLabel("New context for the agent").fill("You have three hours now.");
  await button(page, "Requeue the task").click();
  expect(await resumed(agent, review)).toMatchObject({
    action: "continue",
    message: expect.stringContaining("three hours"),
  });
});

test("a tool failure is worked through and answered", async ({ page, agent }) => {
  const review = await agent.create(toolFailure({ task_id: unique("task") }));
  await openReview(page, review);
  const error = page.getByRole("region", { name: "The error, as the agent reports it" });
  await expect(error).toContainText(/bank\.upload_batch.*did not answer in time.*ETIMEDOUT after 30000 ms/);
  await expect(error.getByRole("link")).toHaveAttribute("href", "https://traces.example.com/runs/payroll-june");
  await expect(topic(page, "Dependency chain")).toContainText(
    /Sign the batchesUpload batch-3Resume pointSend the payslips/,
  );
  await expect(topic(page, "Retries")).toContainText("Attempts4");
  await expect(topic(page, "Partial results")).toContainText(/must not be sent again.*batch-2/);

  await page.getByRole("checkbox", { name: /batch-3 did not arrive/ }).check();
  await page.reload();
  await expect(page.getByRole("checkbox", { name: /batch-3 did not arrive/ })).toBeChecked();
  await expect(page.getByRole("checkbox", { name: /status page/ })).not.toBeChecked();
  await expectAccessible(page);

  await button(page, "Answer").click();
  await page.getByLabel("The result").fill("Uploaded by hand as receipt 5120.");
  await button(page, "Send the result").click();
  expect(await resumed(agent, review)).toMatchObject({
    action: "continue",
    message: expect.stringContaining("receipt 5120"),
  });

  await openReview(page, await agent.create(toolFailure({ trace_url: "javascript:alert(1)" })));
  await expect(error).toContainText("javascript:alert(1)");
  await expect(error.getByRole("link")).toHaveCount(0);
  await expect(page.getByRole("checkbox", { checked: true })).toHaveCount(0);
});

test("a risky snapshot is read and released to its receiver", async ({ page, agent, newAgent }) => {
  const receiver = await newAgent();
  const review = await agent.create(snapshot({ to_agent: receiver.name, risk_level: "high" }));
  await openReview(page, review);
  const handoff = page.getByRole("region", { name: "The handoff, as the agent describes it" });
  await expect(handoff).toContainText("85% full: 170,000 tokens used, 30,000 left");
  await expect(handoff).toContainText(review.checksum);
  await expect(topic(page, "Goals")).toContainText(/Blocked by: Clear the licence scanWaits for: The signing key/);
  await expect(topic(page, "Pending actions")).toContainText("After: Wait for the scan's report");
  await expect(topic(page, "Results that need verifying")).toContainText(/Draft release notes.*70% confident/);
  await expectAccessible(page);

  await button(page, "Approve").click();
  await button(page, "Continue").click();
  await button(page, "Yes, approve and release").click();
  await expect.poll(async () => (await agent.read(review)).status).toBe("decided");
  expect((await resumed(receiver, await receiver.read(review), { checksum: review.checksum })).action).toBe("continue");
});

test("a clarification is answered by picking a candidate", async ({ page, agent }) => {
  const review = await agent.create(clarification());
  await openReview(page, review);
  await expect(page.getByRole("region", { name: "The agent asks" })).toContainText(
    /fiscal or the calendar quarter\?.*8% apart/,
  );
  await expect(topic(page, "What it tried")).toContainText(/previous board report.*It prefers neither/);
  await expectAccessible(page);

  await button(page, "Calendar: January to March").click();
  await button(page, "Send the answer").click();
  expect(await resumed(agent, review)).toMatchObject({
    action: "continue",
    message: expect.stringContaining("January to March"),
  });

  await openReview(page, review);
  const choices = page.getByRole("list", { name: "Choices" });
  await expect(choices.getByRole("listitem")).toHaveText([
    "Fiscal: February to April",
    "Calendar: January to MarchChosen",
  ]);
  await expect(choices.getByRole("button")).toHaveCount(0);
});

test("raw context and a garbled handoff can be read on a phone, in the dark", async ({ page, agent }) => {
  await page.setViewportSize({ width: 320, height: 700 });
  await page.emulateMedia({ colorScheme: "dark" });
  await openReview(page, await agent.create(rawContext("tool_failure")));
  await expect(topic(page, "Dependency chain")).toContainText("Upload batch-3");
  await page.getByText("The raw context", { exact: true }).click();
  await expect(page.getByText("workflow_step")).toBeVisible();
  await expectAccessible(page);

  await openReview(
    page,
    await agent.create({
      kind: "snapshot",
      active_goals: [{ goal_id: "a", blocked_by: ["ghost"] }],
      pending_actions: 3,
    }),
  );
  await expect(topic(page, "Goals")).toContainText("ghost (not in this snapshot)");
  await expect(topic(page, "Also posted")).toContainText("pending_actions3");
  await expect(button(page, "Requeue")).toBeVisible();
  await expect(button(page, "Approve")).toHaveCount(0);
  await expectAccessible(page);
});
