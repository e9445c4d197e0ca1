import { exec } from "node:child_process";
import { promisify } from "node:util";
import { openSql } from "../db/sql";
import { joinCluster } from "../server/postgres/cluster";
import { test as base, createInstall, expect, expectAccessible, sceneClient, signIn, stopPages } from "./support";
import { addLatency } from "./support/latency";
import { openReview, partsOf, refund } from "./support/review-page";

/** An install that no other test has used. */
const test = base.extend({
  fresh: async ({ browser }, use) => {
    const install = await createInstall();
    await use({ ...install, url: (await install.serve()).url });
    // A page that is still open would go on asking a server that has gone.
    await Promise.all(browser.contexts().map(stopPages));
    await install.remove();
  },
});

// Each of these makes a database and starts a server of its own.
test.slow();

/** Runs the command on the page in a shell, as a user would. */
async function runShown(page, containing) {
  const command = await page.locator("pre", { hasText: containing }).textContent();
  return JSON.parse((await promisify(exec)(command, { env: { ...process.env, no_proxy: "*" } })).stdout);
}

test("an empty install leads an admin from a key to a finished review", async ({ page, fresh, newPage }) => {
  const waiting = await newPage();
  await signIn(waiting, await fresh.addUser("operator"), fresh.url);
  await expect(waiting.getByRole("heading", { name: "No reviews yet" })).toBeVisible();

  await signIn(page, await fresh.addUser("admin"), fresh.url);
  await page.getByRole("button", { name: "Create key" }).click();
  await expect(page.getByText("Waiting for the review to arrive")).toBeVisible();
  await expectAccessible(page);

  const [key] = /hs_agent_[\w-]+/.exec(await page.getByRole("main").textContent());
  await addLatency(page);
  await page.reload();
  await expect(page.locator("[aria-current=step]")).toContainText(/Pause as that agent.*Bearer \$HOLDSHORT_API_KEY/s);
  const stored = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage, history.state]));
  expect(stored + JSON.stringify(await page.context().cookies())).not.toContain(key);
  await page.getByRole("button", { name: "Replace the key" }).click();
  await page.getByRole("button", { name: "Replace key" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect((await runShown(page, "pending_action")).status).toBe("pending");
  await expect(partsOf(waiting).rows).toHaveCount(1);

  await page.getByLabel("Or connect your own agent").selectOption("Python");
  await expect(page.getByRole("main")).toContainText(/HOLDSHORT_API_KEY=hs_agent_.*from holdshort import Holdshort/s);

  await page.getByRole("link", { name: "Open the review" }).click();
  const { press, status } = partsOf(page);
  await press("Approve", "Approve and run");
  expect((await runShown(page, "/resume")).action).toBe("run");
  await runShown(page, "/outcome");
  await expect(status).toContainText("it succeeded");
  await expect(waiting.getByRole("heading", { name: "All clear" })).toBeVisible();
  await expectAccessible(waiting);
});

test("an outcome that never came is shown as unknown, and a person settles it", async ({ page, fresh }) => {
  const agent = sceneClient(fresh.url, (await fresh.addAgent()).key);
  const review = await agent.create(refund());
  await signIn(page, await fresh.addUser("operator"), fresh.url);
  const { bar, press, status } = await openReview(page, review, fresh.url);
  await press("Approve", "Approve and run");
  await agent.resume(review, { wait: 10 });

  const cluster = fresh.databaseUrl ? null : await joinCluster(fresh.dataFolder);
  const sql = openSql(fresh.databaseUrl ?? cluster.url);
  await sql`update reviews set resumed_at = resumed_at - interval '2 hours'`.finally(() => sql.end());
  await cluster?.leave();
  await expect(page.getByText("The outcome is unknown", { exact: true })).toBeVisible();
  await press("Settle");
  await bar.getByRole("radio", { name: "It failed" }).check();
  await press("Record the outcome");
  await expect(status).toContainText("it failed");
});
