import { purge } from "../lib/retention/purge";
import { test as base, expect, expectAccessible } from "./support";

// A restore and a purge reach every review, so this gets a worker, and with it an install, of its own.
const test = base.extend({ install: [({ install }, use) => use(install), { scope: "worker" }] });

const refund = (amount) => ({ session_id: "s-1", pending_action: { tool: "issue_refund", arguments: { amount } } });

test("a page that is open through a restore warns, and a purged review still shows its history", async ({
  page,
  install,
  agent,
  apiAs,
  signInAs,
  browserErrors,
}) => {
  test.slow();
  browserErrors.allow(/status of (410|503)/);
  const manager = await apiAs("manager");
  const [ran, rejected] = [await agent.create(refund(4711)), await agent.create(refund(90))];
  await manager.decide(ran, "approve");
  await manager.decide(rejected, "reject", { note: "Refunded last week." });
  await signInAs("manager");
  await install.runJson(["backup", "sample.backup"]);
  expect((await agent.resume(ran)).json.action).toBe("run");

  await page.goto(`/reviews/${ran.id}`);
  const article = page.getByRole("article");
  await expect(article).toContainText("resumed to make the call");
  await install.runJson(["restore", "sample.backup", "--replace"]);
  await expect(article.getByText("This may already have run")).toBeInViewport();
  await expect(article.getByRole("button", { name: /^Approve/ })).toBeEnabled();
  await expectAccessible(page);

  await purge({ checkpoint: 0 });
  await page.goto(`/reviews/${rejected.id}`);
  await expect(article).toContainText("The payload was purged");
  await expect(article).toContainText("rejected the call");
  await expect(article).not.toContainText("Refunded last week.");
  await expect(article.getByRole("region", { name: "The exact call" })).toHaveCount(0);
  await expectAccessible(page);
  await page.goto(`/audit/reviews/${rejected.id}`);
  await expect(page.getByRole("main")).toContainText("Payload purged");
  await page.goto(`/sessions?agent=${agent.name}&id=s-1`);
  await expect(page.getByRole("main")).toContainText(`#${rejected.number}`);
  await expect(page.getByRole("main")).not.toContainText("Refunded last week.");
});
