import { clarification } from "../test/payloads";
import { test as base, expect, expectAccessible, ownInstall, sceneClient, signIn } from "./support";
import { partsOf, takeABeat } from "./support/review-page";

/** These journeys go by the order of the whole queue, so they share an install with no other file and leave it clear. */
const test = base.extend({
  install: ownInstall(),
  agent: async ({ agent }, use) => {
    await use(agent);
    const { json } = await agent.send("GET", "/reviews?status=pending&limit=200");
    await Promise.all(json.items.map((review) => agent.withdraw(review)));
  },
});

const call = (tool, rest = {}, args = {}) => ({ pending_action: { tool, arguments: args }, ...rest });

async function inOrder(agent, payloads) {
  const reviews = [];
  for (const payload of payloads) reviews.push(await agent.create(payload));
  return reviews;
}

async function keys(page, ...names) {
  for (const name of names) await page.keyboard.press(name);
}

async function expectReady(page, review) {
  await expect(page.getByRole("article", { name: `Review #${review.number}` })).toBeVisible();
  await expect(partsOf(page).button("Reject")).toBeEnabled();
}

const COMMIT = "Control+Enter";

test("an operator clears the queue by keyboard", async ({ page, signInAs, agent }) => {
  test.slow();
  const [risky, first, second, third, fourth] = await inOrder(agent, [
    call("drop_table", { risk_level: "high" }),
    ...["first", "second", "third", "fourth"].map((tool) => call(tool, {}, { amount: 5 })),
  ]);
  const statusOf = async (review) => (await agent.read(review)).status;
  await signInAs("operator");
  await page.goto("/");
  const { bar, button, note, status } = partsOf(page);
  const announced = page.getByRole("status", { name: "Last decision" });
  await expect(page).toHaveTitle("(5) Queue · Holdshort");

  await test.step("J and K move, and a held key moves once", async () => {
    await expect(partsOf(page).rows.first()).toContainText("left");
    await keys(page, "j");
    await expectReady(page, risky);
    await expect(page).toHaveTitle(`(5) Review #${risky.number} · Holdshort`);
    for (let repeat = 0; repeat < 4; repeat++) await page.keyboard.down("j");
    await page.keyboard.up("j");
    await expectReady(page, first);
    await expect(page.getByRole("heading", { level: 1 })).toBeFocused();
  });

  await test.step("E puts the focus in the first argument", async () => {
    await takeABeat(page);
    await keys(page, "e");
    await expect(bar.getByRole("textbox", { name: "amount", exact: true })).toBeFocused();
    await keys(page, "Escape");
  });

  await test.step("letters are text in a field, and Esc keeps them", async () => {
    await keys(page, "r");
    await page.keyboard.type("jak?/x");
    await expect(note).toHaveValue("jak?/x");
    await keys(page, "Escape", "k");
    await expectReady(page, risky);
  });

  await test.step("confirming is a step of its own, and no press reaches the next review", async () => {
    await takeABeat(page);
    await keys(page, "a", COMMIT);
    await expect(button("Yes, approve and run")).toBeVisible();
    expect(await statusOf(risky)).toBe("pending");
    await keys(page, COMMIT);
    await expectReady(page, first);
    await keys(page, COMMIT, COMMIT);
    await expect(announced).toHaveText(`Approved #${risky.number}.`);
    await expect(page).toHaveURL(new RegExp(first.id));
    expect([await statusOf(risky), await statusOf(first)]).toEqual(["decided", "pending"]);
    await expectAccessible(page);
  });

  await test.step("no key works during a save, and the next review needs no server", async () => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    await page.route("**/reviews/**", async (route) => {
      if (route.request().method() === "POST") await held;
      if (!route.request().url().includes(second.id)) await route.continue();
    });
    await keys(page, "r", COMMIT);
    await page.getByRole("heading", { level: 1 }).focus();
    await keys(page, "j", "j", "a", COMMIT);
    await expect(page).toHaveURL(new RegExp(first.id));
    release();
    await expectReady(page, second);
    await page.unrouteAll();
    expect((await agent.read(first)).decision).toMatchObject({ type: "reject", note: "jak?/x" });
    expect(await statusOf(second)).toBe("pending");
  });

  await test.step("B and the browser lead back", async () => {
    await keys(page, "a", COMMIT);
    await expectReady(page, third);
    await expect(bar).toContainText(`Approved #${second.number}.`);
    await keys(page, "b");
    await expect(status).toContainText("Approved by");
    await page.goBack();
    await expectReady(page, third);
  });

  await test.step("the palette decides, goes to a number and sets the theme", async () => {
    const palette = page.getByRole("dialog", { name: "Commands" });
    await keys(page, "Control+k");
    await page.keyboard.type("dark");
    await expect(palette.getByRole("option")).toHaveText(["Use the dark theme"]);
    await keys(page, "Enter");
    await expect(page.locator("html")).toHaveClass(/dark/);
    await keys(page, "Control+k");
    await expect(palette.getByRole("option", { name: "Outcome unknown" })).toBeAttached();
    await expectAccessible(page);
    await page.keyboard.type(`#${fourth.number}`);
    await expect(palette.getByRole("option")).toHaveText([/fourth/i]);
    await keys(page, "Enter");
    await expectReady(page, fourth);
    await keys(page, "Control+k");
    await page.keyboard.type("approve");
    await keys(page, "Enter");
    await expect(note).toBeFocused();
    await keys(page, COMMIT);
    await expectReady(page, third);
  });

  await test.step("an urgent arrival waits for the decision at hand, and then comes first", async () => {
    const [mine, after] = await inOrder(agent, [call("mine"), call("after")]);
    await expect(partsOf(page).rows).toHaveCount(3);
    await keys(page, "j");
    await expectReady(page, mine);
    const urgent = await agent.create(call("urgent", { risk_level: "critical" }));
    await expect(partsOf(page).rows).toHaveCount(4);
    // The list falls behind, and still leads to no review twice.
    const json = await page.evaluate(async () => (await fetch("/api/ui/queue")).json());
    await page.route("**/api/ui/queue*", (route) => route.fulfill({ json }));
    for (const following of [urgent, after, third]) {
      await takeABeat(page);
      await keys(page, "r", COMMIT);
      await expectReady(page, following);
    }
    await page.unrouteAll();
  });

  await test.step("single keys can be turned off in the help", async () => {
    await keys(page, "?");
    const help = page.getByRole("dialog", { name: "Keyboard shortcuts" });
    await expect(help).toContainText("Next review");
    await keys(page, "a");
    await expectAccessible(page);
    await help.getByLabel("Use single-key shortcuts").uncheck();
    await page.reload();
    await expectReady(page, third);
    await keys(page, "a", COMMIT);
    await expect(note).toHaveCount(0);
    await button("Approve").click();
    await keys(page, COMMIT);
    await expect(status).toContainText("Approved by");
    await expect(page).toHaveTitle(`Review #${third.number} · Holdshort`);
  });
});

test("search, filters and views live in the address", async ({
  page,
  signInAs,
  agent,
  install,
  server,
  browserErrors,
}) => {
  browserErrors.allow(/status of 4(00|22)/);
  const [refund, , , done] = await inOrder(agent, [
    call("issue_refund", { risk_level: "high", timeout_threshold: "20m" }, { order: "quince" }),
    call("send_email", { timeout_threshold: "5h" }),
    clarification({ timeout_threshold: "5h" }),
    call("close_ticket"),
  ]);
  const user = await signInAs("manager");
  await page.goto("/");
  const api = sceneClient(server.url, await install.addToken(user.email));
  await api.decide(done, "approve");
  expect((await api.send("POST", `/reviews/${refund.id}/assign`, { assignee: "me" })).status).toBe(200);
  const { rows } = partsOf(page);
  const chips = page.getByRole("list", { name: "Filters" }).getByRole("listitem");
  await expect(rows).toHaveText([/issue.refund.*You/i, /./, /./]);

  for (const [key, view, count] of [
    ["2", "mine", 1],
    ["4", "escalated", 0],
    ["3", "due", 1],
    ["5", "unknown", 0],
  ]) {
    await keys(page, key);
    await expect(page).toHaveURL(new RegExp(`view=${view}`));
    await expect(count ? rows : page.getByRole("heading", { name: /Nothing has|Every outcome/ })).toHaveCount(1);
  }

  await keys(page, "1", "/");
  await page.keyboard.type("quince");
  await keys(page, "Enter");
  await expect(page).toHaveURL(/\/\?q=quince$/);
  await expect(rows).toHaveCount(1);
  await keys(page, "j");
  await expect(page).toHaveURL(new RegExp(`${refund.id}\\?q=quince$`));

  await page.goto("/?q=close_ticket");
  await expect(page.getByRole("heading", { name: "No review matches" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Look in all reviews" }).click();
  await expect(rows).toHaveText([/Approved/]);

  await page.goto(`/?view=all&agent=${agent.name}&tool=close_ticket&decision=approve,edit&from=2020-01-01T00:00:00Z`);
  await expect(chips).toHaveText([/approve or edit/, /Agent/, /close_ticket/, /From Jan 1/]);
  await expect(rows).toHaveCount(1);
  for (const name of ["Tool", "Decision"])
    await page.getByRole("button", { name: `Remove the filter: ${name}` }).click();
  await expect(rows).toHaveCount(4);
  await keys(page, "f");
  await page.getByRole("dialog").getByRole("checkbox", { name: "clarification" }).check();
  await expectAccessible(page);
  await keys(page, "Enter");
  await expect(rows).toHaveText([/Clarification/]);
  await expect(page).toHaveURL(/kind=clarification.*from=2020-01-01T00%3A00%3A00Z/);
  await page.goBack();
  await expect(rows).toHaveCount(4);

  await page.goto("/?risk=enormous");
  await expect(page.getByRole("region", { name: "Queue" })).toContainText(/A filter is not valid.*Risk/);
  await expect(async () => {
    await page.getByRole("button", { name: "Clear the filters" }).click({ timeout: 1000 });
    await expect(page).not.toHaveURL(/enormous/, { timeout: 1000 });
  }).toPass();
  await expect(rows).toHaveCount(3);
});

test("many are decided at once, each as shown and with its own result", async ({ page, signInAs, agent }) => {
  const turn = { session_id: "run", group_id: "turn" };
  const [risky, alone, tall, long, late] = await inOrder(agent, [
    call("drop_table", { ...turn, risk_level: "high" }),
    call("alone"),
    call("tall", turn, Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`field_${index}`, index]))),
    call("long", turn, { text: "word ".repeat(1000) }),
    call("late", turn, { amount: 4321 }),
  ]);
  await signInAs("operator");
  await page.goto("/");
  const { rows } = partsOf(page);
  await expect(rows).toHaveText([/drop.table.*left/i, /tall/i, /long/i, /late/i, /alone/i]);
  await expect(page.getByText(`4 calls in one turn of ${agent.name}`)).toBeVisible();

  await keys(page, "j");
  await expectReady(page, risky);
  await keys(page, "Shift+X");
  await expect(page.getByRole("region", { name: "Selected reviews" })).toContainText("4 selected");
  await expectAccessible(page);
  await keys(page, "Shift+A");
  const dialog = page.getByRole("dialog");
  const calls = dialog.getByRole("list", { name: "Calls" }).getByRole("listitem");
  await expect(calls).toHaveText([/Left out.*confirming/, /Left out.*too long/, /field_39/, /amount4321/]);
  await expectAccessible(page);

  await agent.withdraw(late);
  await keys(page, COMMIT);
  expect((await agent.read(tall)).status).toBe("pending");
  await expect(async () => {
    const more = dialog.getByRole("button", { name: "Show the next calls" });
    if (await more.isVisible()) await keys(page, "PageDown");
    await expect(dialog.getByRole("button", { name: "Approve 2 calls" })).toBeVisible({ timeout: 500 });
  }).toPass();
  await keys(page, COMMIT);
  await expect(calls).toHaveText([/Left out/, /Left out/, /Approved/, /Not decided.*withdr/]);
  await expect(dialog.getByRole("status")).toHaveText("1 of 2 decisions recorded. 2 left out.");
  await keys(page, COMMIT);

  await page.getByRole("checkbox", { name: `Select #${alone.number}` }).check();
  await keys(page, "x", "Shift+R");
  await dialog.getByLabel("Note for each").fill("Not today");
  await keys(page, "Escape");
  await page.getByRole("button", { name: "Reject…" }).click();
  await expect(dialog.getByLabel("Note for each")).toHaveValue("Not today");
  await dialog.getByRole("button", { name: "Reject 2 reviews" }).click();
  await expect(calls).toHaveText([/Rejected/, /Rejected/]);
  const ended = await Promise.all([risky, tall, long, alone].map((review) => agent.read(review)));
  expect(ended.map(({ status }) => status)).toEqual(["pending", "decided", "rejected", "rejected"]);
  expect(ended[3].decision.note).toBe("Not today");
});

test("tabs share one stream across replicas, and polling stands in for it", async ({
  page,
  context,
  install,
  agent,
  browserErrors,
}) => {
  test.slow();
  browserErrors.allow(/ERR_|status of 503/);
  const first = await agent.create(call("first"));
  const replica = await install.serve();
  const streams = [];
  context.on("request", (request) => request.url().endsWith("/live") && streams.push(request));
  await context.addInitScript(() => {
    window.notifications = [];
    window.Notification = Object.assign(
      class {
        constructor(title) {
          window.notifications.push(title);
        }
      },
      { permission: "granted", requestPermission() {} },
    );
    document.hasFocus = () => false;
    // Until it is asked for, nothing polls, so that only the stream can bring news.
    if (location.hash !== "#polling") window.setInterval = () => 0;
  });
  await signIn(page, await install.addUser("operator"), replica.url);
  const asked = page.waitForResponse(/sort=newest/);
  await page.getByRole("button", { name: "Desktop notifications" }).click();
  await asked;
  const other = await context.newPage();
  await other.goto(`${replica.url}/reviews/${first.id}`);
  await expectReady(other, first);

  await agent.create(call("urgent", { risk_level: "critical" }));
  for (const tab of [page, other]) await expect(partsOf(tab).rows).toHaveText([/urgent/i, /first/i]);
  await expect(partsOf(other).rows.last()).toHaveAttribute("aria-current", "page");
  await expect.poll(() => page.evaluate(() => window.notifications)).toEqual([expect.stringMatching(/urgent/i)]);
  expect(streams).toHaveLength(1);

  await page.close();
  await agent.create(call("later"));
  await expect(other).toHaveTitle(/^\(3\)/);

  // As behind a proxy that holds the stream back.
  await other.route("**/api/ui/live", () => {});
  await other.goto(`${other.url()}#polling`);
  await other.reload();
  await expectReady(other, first);
  await agent.create(call("polled"));
  await expect(other).toHaveTitle(/^\(4\)/);

  const stream = await fetch(`${replica.url}/api/ui/live`, {
    headers: { cookie: (await context.cookies()).map(({ name, value }) => `${name}=${value}`).join("; ") },
  });
  expect(stream.headers.get("content-encoding")).toBeNull();
  const told = stream.text();
  expect((await replica.stop()).code).toBe(0);
  expect(await told).toMatch(/^data: changed\n\n/);
  await expect(other.getByRole("status", { name: "Connection" })).toContainText("Connection lost");
});
