import { readFileSync } from "node:fs";
import { openSql } from "../db/sql";
import { joinCluster } from "../server/postgres/cluster";
import { rowsOf } from "./audit-page";
import { test as base, expect, expectAccessible, ownInstall } from "./support";

// No other test could verify this history afterwards.
const test = base.extend({ install: ownInstall() });

const DAMAGE = [
  `data = '{"number'`,
  "data = '{}'",
  "action = 'review.blessed'",
  "actor_type = 'ghost'",
  "at = 'infinity'",
];

test("damaged rows are shown as such, and every screen, Verify and the exports go on working", async ({
  page,
  install,
  agent,
  apiAs,
  signInAs,
}) => {
  const review = await agent.create({ pending_action: { tool: "pay", arguments: { amount: 1 } } });
  const manager = await apiAs("manager");
  for (const text of DAMAGE) await manager.send("POST", `/reviews/${review.id}/comments`, { text });
  const cluster = install.databaseUrl ? null : await joinCluster(install.dataFolder);
  const sql = openSql(install.databaseUrl ?? cluster.url);
  const sealed = () =>
    sql`select id from audit join audit_seals on audit_id = id where action = 'review.commented' order by id`;
  await expect.poll(sealed).toHaveLength(DAMAGE.length);
  const ids = (await sealed()).map(({ id }) => id);
  await sql`alter table audit disable trigger user`;
  for (const [index, change] of DAMAGE.entries())
    await sql.unsafe(`update audit set ${change} where id = ${ids[index]}`);
  await sql.end();
  await cluster?.leave();

  await signInAs("manager");
  for (const address of [`/reviews/${review.id}`, `/audit/reviews/${review.id}`, "/audit"]) {
    await page.goto(address);
    await expect(page.getByText("is named in a damaged row")).toHaveCount(DAMAGE.length);
    await expect(page.getByText("asked to make the call")).toBeVisible();
  }
  await expect(page.getByText("Unknown time")).toBeVisible();
  await expect(page.locator("time").first()).toHaveText(/\d/);
  for (const format of ["CSV", "JSON Lines"]) {
    const saving = page.waitForEvent("download");
    await page.getByRole("button", { name: `Export these rows as ${format}` }).click();
    expect(readFileSync(await (await saving).path(), "utf8").match(/audit\.damaged/g)).toHaveLength(DAMAGE.length);
  }

  await page.getByRole("button", { name: "Verify" }).click();
  await page.getByRole("button", { name: "Verify now" }).click();
  await page
    .getByRole("alert")
    .getByRole("link", { name: `Row ${ids[0]}`, exact: true })
    .click();
  await expect(rowsOf(page)).toHaveText([
    /This row is damaged.*Stored action\s*review\.commented.*Stored data\s*\{"number/,
  ]);
  await expectAccessible(page);
});
