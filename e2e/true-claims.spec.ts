import { once } from "node:events";
import { SMTPServer } from "smtp-server";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { setThresholds } from "@/lib/insights/health/thresholds";
import { addChannel } from "@/lib/notifications/channels/save-channel";
import { listDeliveries } from "@/lib/notifications/delivery/list-deliveries";
import { deleteChannel } from "@/lib/notifications/delivery/switch-channel";
import { addUser } from "../lib/accounts/add-user";
import { applyPolicy } from "../lib/policy/apply";
import { call, ok } from "../test/client";
import { clarification, toolFailure } from "../test/payloads";
import { test as base, expect, expectAccessible, ownInstall } from "./support";
import { addLatency } from "./support/latency";
import { openReview } from "./support/review-page";

// These tests change the policy, the thresholds and the channels, which hold for a whole install.
const test = base.extend({ install: ownInstall() });

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));
const comment = async (user, { id }, text) => ok(await user.send("POST", `/reviews/${id}/comments`, { text }));

/** Waits until the server routes by these rules too. */
async function putInForce(agent, ...rules) {
  const { version } = await applyPolicy(COMMAND_LINE, JSON.stringify({ rules }));
  await expect.poll(async () => (await agent.create(call("probe", {}))).policy.version).toBe(version);
}

const TWO = { name: "two", when: { tool: "wire" }, effect: "review", approvals: 2 };

test("bulk approval leaves out what is not plain, and a comment heads its review", async ({
  page,
  agent,
  newAgent,
  apiAs,
  signInAs,
}) => {
  const [colleague, user] = [await apiAs("manager"), await signInAs("operator")];
  await putInForce(await newAgent(), TWO);
  const pay = (n, rest) => agent.create(call("pay", { n }, rest));
  const [plain, late, commented, taken] = [await pay(1), await pay(2), await pay(3), await pay(4)];
  const [stale, halted] = [await pay(5, { staleness_indicator: true }), await pay(6, { task_id: "task" })];
  const edited = await agent.create(call("wire", { n: 7 }));
  const failure = await agent.create(toolFailure({ task_id: "task" }));
  await comment(colleague, commented, "Do not approve, this is fraud");
  ok(await colleague.send("POST", `/reviews/${taken.id}/assign`, { assignee: "me" }));
  await colleague.decide(edited, "edit", { arguments: { n: 70 } });

  await page.goto(`/?agent=${agent.name}`);
  await addLatency(page);
  for (const { number } of [plain, late, commented, taken, stale, halted, edited])
    await page.getByRole("checkbox", { name: new RegExp(`#${number}\\b`) }).check();
  await page.getByRole("button", { name: "Approve…" }).click();
  const dialog = page.getByRole("dialog");
  const item = ({ number }) =>
    dialog.getByRole("listitem").filter({ has: page.getByRole("link", { name: `#${number}`, exact: true }) });
  await expect(item(commented)).toContainText(`It has a comment by ${colleague.email}`);
  await expect(item(taken)).toContainText(`It is assigned to ${colleague.email}`);
  await expect(item(edited)).toContainText(`It was edited by ${colleague.email}`);
  await expect(item(stale)).toContainText("It may be stale");
  await expect(item(halted)).toContainText(`halted by #${failure.number}`);

  await comment(colleague, late, "Wait");
  await dialog.getByRole("button", { name: "Approve 2 calls" }).click();
  await expect(dialog).toContainText("1 of 2 decisions recorded. 5 left out.");
  await expect(item(late)).toContainText("It has a comment");
  expect((await agent.read(plain)).decision.by.name).toBe(user.email);
  expect((await agent.read(late)).status).toBe("pending");

  const { call: shown } = await openReview(page, commented);
  const flag = page.getByRole("note");
  await expect(flag).toContainText(/commented.*Do not approve, this is fraud/);
  expect((await flag.boundingBox()).y).toBeLessThan((await shown.boundingBox()).y);
  await expectAccessible(page);
});

test("only the last halt of a task is said to lift it", async ({ page, agent, apiAs, signInAs }) => {
  const [colleague] = [await apiAs("operator"), await signInAs("operator")];
  const [first, second] = [
    await agent.create(toolFailure({ task_id: "task" })),
    await agent.create(toolFailure({ task_id: "task" })),
  ];
  const { bar, press } = await openReview(page, first);
  await expect(page.getByText(`until the halt of review #${second.number} is lifted`)).toBeVisible();
  await press("Requeue");
  await expect(bar).toContainText(`stays halted by review #${second.number}`);
  await expect(bar).not.toContainText("This lifts the halt");

  await colleague.decide(second, "requeue", { context: "Mended", confirm: true });
  await expect(bar).toContainText("This lifts the halt");
});

test("Check says what a post would meet", async ({ page, agent, signInAs }) => {
  await signInAs("manager");
  await putInForce(agent, { name: "no drops", when: { tool: "drop" }, effect: "deny" });
  const key = { session_id: "run", checkpoint_id: "1" };
  const first = await agent.create(call("pay", { n: 1 }, key));
  const failure = await agent.create(toolFailure({ session_id: "halted", task_id: undefined }));
  await page.goto("/submit");
  await page.getByLabel("Agent").selectOption(agent.name);
  const form = page.getByRole("form");
  for (const [payload, verdict] of [
    [call("pay", {}, { session_id: "halted" }), `Review #${failure.number} halts`],
    [
      call("pay", { n: 2 }, key),
      `Review #${first.number} was posted under this key with another tool or other arguments`,
    ],
    [call("pay", { n: 1 }, key), `Its key belongs to review #${first.number}`],
    [call("drop", {}), "The rule “no drops” would reject it"],
  ]) {
    await form.getByRole("textbox", { name: "Payload" }).fill(JSON.stringify(payload));
    await form.getByRole("button", { name: "Check" }).click();
    await expect(form).toContainText(verdict);
    await expect(form).not.toContainText("can be posted");
  }
});

test("a suggested rule takes effect or says why not, and its dry run raises no old alarm", async ({
  page,
  agent,
  apiAs,
  signInAs,
}) => {
  const [operator] = [await apiAs("operator"), await signInAs("admin")];
  await setThresholds(COMMAND_LINE, { minimum_sample: 3 });
  await putInForce(agent);
  await times(3, async () => operator.decide(await agent.create(call("look_up", { n: 1 })), "approve"));
  await operator.decide(await agent.create(call("mail", {})), "reject");
  const mail = { name: "mail", when: { tool: "mail" }, effect: "allow" };
  const lookUps = { name: "look-ups", when: { tool: "look_up" }, effect: "review" };
  const hidden = {
    name: `allow look_up for ${agent.name}`,
    when: { agent: agent.name, tool: "look_up" },
    effect: "allow",
  };
  const dialog = page.getByRole("dialog", { name: "Dry run" });
  async function trySuggestion() {
    await page.goto(`/insights?agent=${agent.name}`);
    await page.getByRole("link", { name: "Try an allow rule for look_up" }).click();
  }

  await putInForce(agent, mail, { ...lookUps, risk: "high" }, TWO);
  await trySuggestion();
  await expect(page.getByText("The rule “look-ups” catches all of its calls and is stricter")).toBeVisible();
  await expect(page.getByText("Changes not applied")).toBeHidden();

  await putInForce(agent, mail, lookUps, TWO, hidden);
  await trySuggestion();
  await expect(dialog.getByRole("group").first()).toContainText("3 reviews would pass without a person");
  await expect(dialog).not.toContainText("would pass unseen");
  await dialog.getByRole("button", { name: "Apply policy" }).click();
  await expect(dialog).toBeHidden();
  expect((await agent.create(call("look_up", { n: 1 }))).status).toBe("decided");
  await page.goto(`/insights?agent=${agent.name}`);
  await expect(page.getByText("No tool that still goes to a person")).toBeVisible();
});

test("an edit by the first of two approvers is an edit on every screen", async ({
  page,
  agent,
  newAgent,
  apiAs,
  signInAs,
}) => {
  const [ann, bob] = [await apiAs("operator"), await apiAs("operator"), await signInAs("admin")];
  await putInForce(await newAgent(), TWO);
  const review = await agent.create(call("wire", { amount: 249 }, { session_id: "run" }));
  await bob.decide(await ann.decide(review, "edit", { arguments: { amount: 20 } }), "approve");

  await page.goto(`/sessions?agent=${agent.name}&id=run`);
  await expect(page.getByText(`Edited by ${ann.email}, and approved by ${ann.email} and ${bob.email}`)).toBeVisible();
  await page.goto(`/audit/reviews/${review.id}`);
  await expect(page.getByText(`Edited by ${ann.email}`).first()).toBeVisible();
  await page.goto(`/insights?agent=${agent.name}`);
  await page.getByRole("row", { name: /^wire/ }).locator("a[href*='decision=edit']").click();
  await expect(page.getByRole("list", { name: "Reviews" }).getByRole("link")).toHaveText([/Edited.*wire/s]);
});

test("an agent that asks much and ends few tasks raises an alert", async ({ page, agent, signInAs }) => {
  await signInAs("manager");
  await setThresholds(COMMAND_LINE, { minimum_sample: 20 });
  await times(40, () => agent.create(clarification()));
  await times(5, (index) => agent.send("POST", "/tasks", { task_id: `task-${index}`, status: "succeeded" }));
  await page.goto(`/insights?agent=${agent.name}`);
  await expect(page.getByRole("list", { name: "Alerts" })).toContainText(
    "asked for 40 clarifications and ended 5 tasks",
  );
});

test("a bounced invitation shows in the delivery log and beside its user", async ({ page, signInAs }) => {
  await signInAs("admin");
  const smtp = new SMTPServer({
    disableReverseLookup: true,
    disabledCommands: ["STARTTLS", "AUTH"],
    onRcptTo: (_address, _session, done) => done(Object.assign(new Error("No such mailbox"), { responseCode: 550 })),
  });
  await once(smtp.listen(0, "127.0.0.1").unref(), "listening");
  const settings = {
    host: "127.0.0.1",
    port: String(smtp.server.address().port),
    security: "none",
    from: "holdshort@example.com",
  };
  const { id } = await addChannel(COMMAND_LINE, "email", { name: "Mail", settings });
  const { email } = await addUser(COMMAND_LINE, { email: "mistyped@example.com", role: "operator" });
  await expect
    .poll(async () => (await listDeliveries(COMMAND_LINE, { state: "failed" })).items.map(({ recipient }) => recipient))
    .toContain(email);
  await deleteChannel(COMMAND_LINE, id);
  smtp.close();

  const row = page.getByRole("row").filter({ hasText: email });
  await page.goto("/settings/deliveries");
  await expect(row).toContainText(/Invitation.*Failed.*No such mailbox/s);
  await page.goto("/settings/users");
  await expect(row).toContainText(/was not sent.*No such mailbox/s);
});
