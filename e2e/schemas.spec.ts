import { expect, expectAccessible, test } from "./support";
import { callWith, openReview } from "./support/review-page";

const REMOVE = {
  type: "OBJECT",
  required: null,
  properties: {
    path: { type: "STRING", required: true },
    recursive: { type: "BOOLEAN", default: true },
    dryRun: { type: "BOOLEAN", default: false },
    keep: { type: "STRING", enum: ["newest", "oldest"], nullable: true },
    password: { type: "STRING", default: "sample-Zq9x7k2m" },
    notify: { type: "ARRAY", items: { properties: { to: { type: "STRING" }, attach: { default: "<b>log</b>" } } } },
  },
};

const defaultOf = (area, name) =>
  area.locator("dl > div").filter({ has: area.page().getByText(name, { exact: true }) });

test("the call shows its defaults and unlisted arguments, and an edit keeps both up to date", async ({
  page,
  signInAs,
  agent,
}) => {
  const sent = { path: "/srv/sample", dry_run: true, keep: "newest", notify: [{ to: "ops" }, { to: "dev" }] };
  const review = await agent.create(callWith(JSON.stringify(sent), REMOVE));
  await signInAs("operator");
  const { call, bar, press } = await openReview(page, review);

  await expect(call).toContainText(/does not list this argument\s*dry_run/);
  await expect(call.getByRole("term").filter({ hasText: "not in the schema" })).toHaveText(/^dry_run/);
  await expect(call).toContainText("It runs with 4 defaults");
  await expect(defaultOf(call, "recursive")).toHaveText(/true\s*default/);
  await expect(defaultOf(call, "notify › 0 › attach")).toHaveText(/<b>log<\/b>\s*default\s*and in 1 more item/);
  await expect(defaultOf(call, "password")).toContainText("••••••••");
  expect(await page.content()).not.toContain("Zq9x7k2m");
  await expectAccessible(page);

  await press("Edit");
  await expect(bar.getByText("not in the schema")).toHaveCount(1);
  await expect(bar.getByRole("button", { name: "Add recursive" })).toContainText("default true");
  await press("Remove dry_run", "Add dryRun");
  await bar.getByLabel("dryRun", { exact: true }).selectOption("true");
  await bar.getByLabel("keep", { exact: true }).selectOption("null");
  await press("Review changes");
  await expect(defaultOf(bar, "recursive")).toHaveText(/true\s*default/);
  await expect(defaultOf(bar, "dryRun")).toHaveCount(0);
  await press("Run with these changes");

  const resumed = await agent.resume(review, { wait: 10 });
  expect(resumed.json.tool_call.arguments).toEqual({ path: sent.path, keep: null, notify: sent.notify, dryRun: true });
  await expect(call).not.toContainText("does not list");
});

test("a call whose schema cannot be read is marked as unchecked, with the reason", async ({
  page,
  signInAs,
  agent,
}) => {
  const review = await agent.create(callWith('{"path":"/srv/sample"}', { properties: { path: { type: "path" } } }));
  await signInAs("operator");
  const { call, bar, press } = await openReview(page, review);
  await expect(call).toContainText(/Unchecked.*cannot be read at \/properties\/path\/type/);
  await expectAccessible(page);

  await press("Edit");
  await bar.getByLabel("path", { exact: true }).fill("/srv/other");
  await press("Review changes");
  await expect(bar).toContainText("Unchecked");
  await press("Run with these changes");
  expect((await agent.resume(review, { wait: 10 })).json.tool_call.arguments).toEqual({ path: "/srv/other" });
});

test("a tool's claim to be read-only is shown as a claim", async ({ page, signInAs, agent }) => {
  await agent.send("PUT", "/tools", { tools: [{ name: "look", annotations: { readOnlyHint: true } }] });
  const review = await agent.create({ pending_action: { tool: "look", arguments: { path: "/srv/sample" } } });
  await signInAs("operator");
  const { call } = await openReview(page, review);
  await expect(call).toContainText("The tool says that it is read-only. Holdshort cannot check that.");
});
