import { test as base, expect, expectAccessible, fitsWidth, ownInstall } from "./support";
import { openReview, retype } from "./support/review-page";

// A policy holds for a whole install, so these tests have one of their own.
const test = base.extend({
  install: ownInstall(),
});

const pay = (amount) => ({ pending_action: { tool: "pay", arguments: { amount } } });
const apply = (install, input) => install.runJson(["policy", "apply", "-"], { input });
const exported = async (install) => (await install.run(["policy", "export"])).stdout;

const POLICY = `rules:
  # Agreed with the money team.
  - name: small payments
    when: { tool: pay, condition: args.amount <= 20 }
    effect: allow
`;

test("an admin edits rules, reads the dry run and applies them", async ({ page, install, agent, apiAs, signInAs }) => {
  test.slow();
  const { version } = await apply(install, POLICY);
  const operator = await apiAs("operator");
  const rejected = await agent.create(pay(90));
  await operator.decide(rejected, "reject", { note: "Paid already" });
  await operator.decide(await agent.create(pay(40)), "approve");

  const admin = await signInAs("admin");
  await page.goto("/settings/policy");
  const button = (name) => page.getByRole("button", { name });
  const field = (name) => page.getByLabel(name, { exact: true });
  const tab = (name) => page.getByRole("navigation", { name: "Policy" }).getByRole("link", { name });
  const rules = page.getByRole("list", { name: "Rules" }).locator("> li");
  const dialog = page.getByRole("dialog");

  await test.step("a fault shows at its field and its line", async () => {
    await button(/^1 small payments/).click();
    await field("Condition").fill("amount <= 100");
    await button("Dry run").click();
    await expect(field("Condition")).toHaveAccessibleDescription(/"amount" is not known/);
    await expectAccessible(page);
    await tab("YAML").click();
    await button("Line 4, rule “small payments”, condition").click();
    await expect(field("Policy as YAML")).toBeFocused();
    await expectAccessible(page);
    await retype(field("Policy as YAML"), "amount", "args.amount");
    await expect(page.getByText("The working copy is not valid")).toBeHidden();
    await tab("Rules").click();
  });

  await test.step("a queue and a rule are added, moved by keyboard, and outlast a reload", async () => {
    await button("Add queue").click();
    await field("Name").last().fill("Money");
    await dialog.getByLabel(operator.email).check();
    await expectAccessible(page);
    await dialog.getByRole("button", { name: "Done" }).click();
    await button("Add rule").click();
    await page.keyboard.type("large payments");
    await field("Tool").pressSequentially("pay, wire");
    await field("Condition").fill("args.amount > 1000");
    await field("Queue").selectOption("money");
    await field("Approvals").fill("2");
    await page.keyboard.press("Tab");
    await button("Move large payments up").press("Enter");
    await expect(button("Move large payments up")).toBeFocused();
    await page.reload();
    await expect(rules).toHaveText([/large payments.*pay or wire.*2 approvals in money/, /small payments.*<= 100/]);
  });

  await test.step("the dry run leads with what a person rejected", async () => {
    await button("Dry run").click();
    const first = dialog.getByRole("group").first();
    await expect(first).toContainText(/1 review that a person rejected.*Paid already/);
    await expect(first.getByRole("link")).toHaveAttribute("href", `/reviews/${rejected.id}`);
    await expect(dialog).toContainText(/1 review would pass without a person.*money has 1 member/s);
    await expectAccessible(page);
    await button("Keep editing").click();
    await button(/^2 small payments/).click();
    await field("Condition").fill("args.amount <= 50");
    await button("Dry run").click();
    await expect(dialog).toContainText("It lets nothing pass that a person rejected");
  });

  await test.step("someone else's version is replaced only on purpose", async () => {
    await apply(install, `${POLICY}# From git.\n`);
    await button("Apply policy").click();
    await expect(dialog.getByRole("alert")).toContainText(`command line applied version ${version + 1}`);
    await expect(button("Apply policy")).toBeDisabled();
    await page.getByLabel("with my working copy").check();
    await button("Apply policy").click();
    await expect(dialog).toBeHidden();
    expect(await exported(install)).toMatch(/large payments.*# Agreed with the money team.\n {2}- name: small/s);
    expect((await agent.create(pay(50))).status).toBe("decided");
  });

  await test.step("a restored version and a suggested rule are not yet applied", async () => {
    const inForce = await exported(install);
    await tab("History").click();
    await expect(page.getByRole("list", { name: "Versions" }).locator("> li").first()).toContainText(admin.email);
    await expect(page.getByRole("deletion").last()).toContainText("From git");
    await expectAccessible(page);
    await button(`Restore version ${version}`).click();
    await expect(rules).toHaveText([/<= 20/]);

    await page.setViewportSize({ width: 360, height: 740 });
    await page.emulateMedia({ colorScheme: "dark" });
    const suggest = JSON.stringify({ name: "look-ups", when: { tool: "get_*" }, effect: "allow" });
    await page.goto(`/settings/policy?${new URLSearchParams({ suggest })}`);
    await expect(dialog).toContainText(/suggests rule 1.*look-ups/);
    await expectAccessible(page);
    await button("Keep editing").click();
    await page.reload();
    await expect(rules).toHaveText([/look-ups/, /small payments/]);
    await button(/^1 look-ups/).click();
    expect(await fitsWidth(page)).toBe(true);
    await button("Remove rule").click();
    await expect(rules).toHaveCount(1);
    await button("Discard").click();
    await button("Discard working copy").click();
    await expect(rules).toHaveText([/large payments/, /small payments/]);
    expect(await exported(install)).toBe(inForce);
  });

  await test.step("a tool's risk is lowered", async () => {
    await agent.registerTools([{ name: "pay", risk: "high", input_schema: { required: ["amount"] } }]);
    await page.goto(`/settings/tools?agent=${agent.name}`);
    await button("Schema of pay").click();
    await expect(page.getByText("required")).toBeVisible();
    await button("Set risk of pay").click();
    await dialog.getByRole("radio", { name: /^Low/ }).check();
    await dialog.getByRole("button", { name: "Set risk" }).click();
    await expect(page.getByRole("list", { name: "Tools of" })).toContainText(/The agent says high\s*Low risk/);
    await expectAccessible(page);
    expect(await fitsWidth(page)).toBe(true);
  });
});

test("an edit moves a call to a queue where two people approve it", async ({
  page,
  install,
  agent,
  signInAs,
  newPage,
  browserErrors,
}) => {
  test.slow();
  browserErrors.allow(/404.*\/api\/ui\/reviews\//);
  await signInAs("operator");
  const [first, second] = [await signInAs("operator", await newPage()), await signInAs("operator", await newPage())];
  const paying = (condition) => ({ tool: "pay", condition });
  await apply(
    install,
    JSON.stringify({
      queues: [{ name: "treasury", members: [first.email, second.email] }],
      rules: [
        { name: "never", when: paying("args.amount > 90000"), effect: "deny" },
        { name: "huge", when: paying("args.amount > 9000"), effect: "review", risk: "high" },
        { name: "large", when: paying("args.amount > 1000"), effect: "review", queue: "treasury", approvals: 2 },
      ],
    }),
  );
  const review = await agent.create(pay(500));

  const outsider = await openReview(page, review);
  await outsider.press("Edit");
  await outsider.editor.fill('{"amount": 99000}');
  await outsider.press("Review changes");
  await expect(outsider.bar.getByRole("alert")).toContainText('The rule "never" denies');
  await outsider.editor.fill('{"amount": 9900}');
  await outsider.press("Review changes");
  await expect(outsider.bar).toContainText("The risk rises to high");
  await outsider.press("Continue");
  await expect(outsider.bar).toContainText("This review is high risk");
  await outsider.press("Back");
  await outsider.editor.fill('{"amount": 5000}');
  await outsider.press("Review changes");
  await expect(outsider.bar).toContainText(/Nothing runs yet.*moves to the treasury queue.*needs 2 approvals/s);
  await expectAccessible(page);
  await outsider.press("Send for approval");
  await expect(page.getByRole("heading", { name: "is now with treasury" })).toBeVisible();
  await expectAccessible(page);

  const one = await openReview(first.page, review);
  await expect(first.page.getByRole("article")).toContainText(
    "It matched because the tool is pay and args.amount > 1000",
  );
  await one.press("Approve", "Give approval 1 of 2");
  await expect(one.status).toContainText(`1 of 2 approvals, by ${first.email}`);
  await expect(one.button("Approve")).toBeHidden();
  await expectAccessible(first.page);
  expect((await agent.resume(review)).status).toBe(202);

  const two = await openReview(second.page, review);
  await expect(two.rows.filter({ hasText: "treasury" })).toContainText("1 of 2 approvals");
  await two.press("Approve", "Approve and run");
  await expect(one.status).toContainText(`approved by ${first.email} and ${second.email}`);
  await expect(one.timeline).toContainText(/moved it to the treasury queue.*1 of 2 approvals.*2 of 2 approvals/s);
  expect((await agent.resume(review)).json).toMatchObject({
    action: "run",
    tool_call: { arguments: { amount: 5000 } },
  });
});
