import { call } from "../test/client";
import { test as base, expect, expectAccessible, ownInstall } from "./support";
import { openReview } from "./support/review-page";

// A policy holds for a whole install, so these tests have one of their own.
const test = base.extend({ install: ownInstall() });

const POLICY = `rules:
  - { name: reads, when: { tool: run_sql, condition: sql(args.query).read_only }, effect: allow }
  - { name: budget, when: { tool: refund }, effect: allow, limits: { sum: args.amount, max: 150, per: 24h } }
  - { name: checks, when: { tool: run_tests }, effect: review, grants: { for: 1h, calls: 20 } }
`;

async function apply(install, agent) {
  await install.runJson(["policy", "apply", "-"], { input: POLICY });
  await expect.poll(async () => (await agent.create(call("run_sql", { query: "select 1" }))).status).toBe("decided");
}

const choose = async (page, command) => {
  await page.getByRole("button", { name: "More for this review" }).click();
  await page.getByRole("menuitem", { name: command }).click();
};

test("an operator grants a run its tests, revokes that, then stops and starts the run", async ({
  page,
  install,
  agent,
  signInAs,
}) => {
  test.slow();
  await apply(install, agent);
  const run = (path) => agent.create(call("run_tests", { path, mode: "quick" }, { session_id: "run-1" }));
  const [first, waiting] = [await run("api"), await run("web")];
  const operator = await signInAs("operator");
  const { bar, press } = await openReview(page, first);
  const offer = bar.getByRole("checkbox", { name: /Also allow calls like this/ });

  await press("Approve");
  await offer.check();
  await press("Cancel", "Approve");
  await expect(offer).not.toBeChecked();
  await offer.check();
  await expect(bar).toContainText("The arguments must be exactly these.");
  await bar.getByRole("checkbox", { name: "path", exact: true }).check();
  await bar.getByLabel("Calls", { exact: true }).fill("5");
  await expect(bar).toContainText(/For 1 hour, .* up to 5 more calls of run_tests.*path may be anything/);
  await bar.getByRole("checkbox", { name: `Pass #${waiting.number}` }).check();
  await expectAccessible(page);
  await press("Approve and grant");
  await expect(page.getByText("A grant was given with this approval")).toBeVisible();
  expect((await agent.resume(waiting)).json.action).toBe("run");

  const granted = await run("docs");
  await openReview(page, granted);
  await expect(bar).toContainText(`Approved by a grant of ${operator.email}`);

  await page.getByRole("link", { name: "Grants", exact: true }).click();
  await expect(page.getByRole("list", { name: "Grants" })).toContainText(/With any path.*2 of 5 used/);
  await expectAccessible(page);
  await page.getByRole("button", { name: /^Revoke/ }).click();
  await expect(page.getByRole("heading", { name: "No grant is active" })).toBeVisible();
  expect((await agent.read(granted)).status).toBe("pending");

  await openReview(page, granted);
  await choose(page, "Stop the run");
  await page.getByLabel("Why").fill("Wrong branch");
  await page.getByRole("button", { name: "Stop the run" }).click();
  await expect(bar).toContainText(`Rejected in a stop of the run by ${operator.email}`);
  expect((await agent.resume(await run("api"))).json.message).toContain("Wrong branch");

  await page.goto("/grants");
  await expect(page.getByRole("list", { name: "Stopped runs" })).toContainText("Wrong branch");
  await page.getByRole("button", { name: "Start again…" }).click();
  await page.getByRole("button", { name: "Start the run" }).click();
  // While the dialog is open, the list behind it counts as hidden too.
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(page.getByRole("list", { name: "Stopped runs" })).toBeHidden();
  expect((await run("api")).status).toBe("pending");
});

test("a review says which limit sent it, and what its command or SQL changes", async ({
  page,
  install,
  agent,
  signInAs,
}) => {
  await apply(install, agent);
  await signInAs("manager");
  const allowed = await agent.create(call("refund", { amount: 100 }));
  await openReview(page, await agent.create(call("refund", { amount: 60 })));
  await expect(
    page.getByText(
      `would allow it, but its limit of 150 for the sum of args.amount in 24h would be passed: this call adds 60 to the 100 of #${allowed.number}.`,
    ),
  ).toBeVisible();

  await openReview(page, await agent.create(call("run_sql", { query: "update orders set paid = true" })));
  await expect(page.getByRole("region", { name: "What the SQL changes" })).toContainText(
    /UPDATE with no WHERE.*every row of orders/,
  );
  await openReview(page, await agent.create(call("Bash", { command: "make > log.txt; rm -r dist" })));
  await expect(page.getByRole("region", { name: "What the command changes" })).toContainText(
    "DeletesdistWriteslog.txtRunsmake",
  );
  await expectAccessible(page);

  await page.goto(`/insights?agent=${agent.name}`);
  await expect(page.getByRole("table", { name: "Questions saved by each rule" })).toContainText("budget10");
});

test("an admin starts from an example, sets a limit in its form, and keeps a review as a test", async ({
  page,
  install,
  agent,
  signInAs,
}) => {
  await apply(install, agent);
  await signInAs("admin");
  const button = (name) => page.getByRole("button", { name });
  const review = await agent.create(call("issue_refund", { order: "A-1", amount: 300, currency: "EUR" }));
  await page.goto("/settings/policy");
  await button("Use the example: Customer support").click();
  await button("Replace working copy").click();
  await button(/^2 small refunds/).click();
  await page.getByRole("group", { name: "Limit 1" }).getByLabel("At most").fill("800");
  await button("Remove limit 2").click();
  await expectAccessible(page);

  await openReview(page, review);
  await choose(page, "Add to the policy's tests");
  await expect(page.getByRole("list", { name: "Tests" })).toContainText(`#${review.number}`);
  await button("Dry run").click();
  await expect(page.getByRole("alert").filter({ hasText: "not valid" })).toContainText(
    /a refund with no order.*gets "allow"/,
  );
  await button("Remove the test a refund with no order").click();
  await button("Dry run").click();
  await expect(page.getByRole("dialog")).toContainText("It passes its 5 tests.");
  await button(/^Apply/).click();
  await expect(page.getByRole("dialog")).toBeHidden();

  const { stdout } = await install.run(["policy", "export"]);
  expect(stdout).toContain("- { sum: args.amount, max: 800, per: 24h }\n\n");
  const checked = await install.run(["policy", "test", "-"], {
    input: stdout,
    env: { DATABASE_URL: "postgres://127.0.0.1:1/none" },
  });
  expect(checked).toMatchObject({ code: 0, stdout: expect.stringContaining("passes its 5 tests") });
});
