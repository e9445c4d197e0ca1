import { test as base, expect, expectAccessible, ownInstall } from "./support";

// A policy holds for a whole install, so these tests have one of their own.
const test = base.extend({ install: ownInstall() });

const pay = (amount) => ({ pending_action: { tool: "pay", arguments: { amount } } });

test("a rule that cannot be checked is named, and a queue is renamed and removed", async ({
  page,
  install,
  agent,
  apiAs,
  signInAs,
}) => {
  const operator = await apiAs("operator");
  const rules = [
    { name: "too much", when: { condition: "args.amount == 42" }, effect: "deny" },
    { name: "payments", effect: "review", queue: "finance" },
  ];
  const input = JSON.stringify({ queues: [{ name: "finance", members: [operator.email] }], rules });
  await install.runJson(["policy", "apply", "-"], { input });
  await expect.poll(async () => (await agent.create(pay(42))).status).toBe("rejected");
  const review = await agent.create(pay("42"));
  await signInAs("admin");
  const button = (name) => page.getByRole("button", { name, exact: true });
  const dialog = page.getByRole("dialog");

  await page.goto(`/reviews/${review.id}`);
  await expect(page.getByText("The rule “too much” could not be checked")).toBeInViewport();
  await expectAccessible(page);

  await page.goto("/settings/policy");
  await button("Edit the queue finance").click();
  await dialog.getByLabel("Name").fill("treasury");
  await dialog.getByRole("checkbox", { name: operator.email }).uncheck();
  await button("Done").click();
  await button(/^Dry run/).click();
  await expect(dialog).toContainText("This renames the queue finance to treasury, which keeps its 1 waiting review");
  await button("Keep editing").click();
  await button("Edit the queue treasury").click();
  await dialog.getByRole("checkbox", { name: operator.email }).check();
  await button("Done").click();
  await button(/^Dry run/).click();
  await button("Apply policy").click();
  await expect(dialog).toBeHidden();
  expect(await operator.read(review)).toMatchObject({ queue: "treasury", escalated: false });

  await button("Edit the queue treasury").click();
  await button("Remove queue").click();
  await button(/^2 payments/).click();
  await page.getByLabel("Queue", { exact: true }).selectOption("");
  await button(/^Dry run/).click();
  await expect(dialog).toContainText("This removes the queue treasury. Its 1 waiting review will go to");
});
