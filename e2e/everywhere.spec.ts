import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkpoint, clarification, incompleteTask, snapshot, toolFailure } from "../test/payloads";
import { createInstall, expect, expectAccessible, sceneClient, signIn, test } from "./support";
import { partsOf } from "./support/review-page";

const APP = join(import.meta.dirname, "../app");
const FOLDERS = readdirSync(APP, { recursive: true })
  .filter((path) => path.endsWith("page.tsx"))
  .map(dirname);
const routeOf = (folder) => `/${folder.replace(/\([^)]+\)\/?/g, "")}`;

const WIDE = { width: 1440, height: 900 };
const NARROW = { width: 360, height: 640 };
const ZONE = "Asia/Kathmandu";

/** Whatever is wider than its box, unless it is cut short on purpose or is a table, a row of tabs or an editor. */
const sidewaysIn = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("html, body *")]
      .filter((box) => box.scrollWidth > box.clientWidth + 1)
      .filter((box) => box.matches("html") || /auto|scroll/.test(getComputedStyle(box).overflowX))
      .filter((box) => !box.matches("nav, textarea, .cm-scroller, :has(> table)"))
      .map((box) => box.outerHTML.slice(0, 200)),
  );

/** The times whose tooltip, which gives them in full, is not in the reader's zone. */
const foreignTimesIn = (page) =>
  page.evaluate((timeZone) => {
    const inFull = new Intl.DateTimeFormat("en-US", { dateStyle: "full", timeStyle: "long", timeZone });
    return [...document.querySelectorAll("time[title]")]
      .filter((time) => time.title !== inFull.format(Date.parse(time.dateTime)))
      .map((time) => time.outerHTML);
  }, ZONE);

function expectSecure(headers, address) {
  const policy = headers["content-security-policy"];
  expect(policy).toMatch(/^default-src 'self'; script-src 'self' 'nonce-[^']+'; /);
  expect(policy).toContain("frame-ancestors 'none'");
  expect(policy).toContain("form-action 'self'");
  expect(headers).toMatchObject({
    "x-frame-options": "DENY",
    "x-content-type-options": "nosniff",
    "referrer-policy": /\/(setup|invitation|reset)\//.test(address) ? "strict-origin" : "same-origin",
    "permissions-policy": expect.stringContaining("camera=()"),
  });
}

async function setTheme(page, colorScheme) {
  await page.emulateMedia({ colorScheme });
  await expect(page.locator("html")).toContainClass(colorScheme);
}

/** Light and wide, then dark and narrow, so that two runs of axe cover both themes and both layouts. */
async function inspect(page, address) {
  await page.setViewportSize(WIDE);
  expectSecure((await page.goto(address)).headers(), address);
  await setTheme(page, "light");
  await expect(page.getByRole("heading", { level: 1 }).first()).toBeAttached();
  await expect(page.locator("[class*=animate-pulse]:visible, time:text-is('…')")).toHaveCount(0);
  await expectAccessible(page);
  expect.soft(await foreignTimesIn(page), `times on ${address}`).toEqual([]);

  await page.setViewportSize(NARROW);
  await setTheme(page, "dark");
  await expectAccessible(page);
  expect.soft(await sidewaysIn(page), `sideways scrolling on ${address}`).toEqual([]);
  expect.soft(await page.evaluate(() => window.violations), `violations on ${address}`).toEqual([]);
}

async function seed(install, url, admin) {
  const [{ name, key }, token] = await Promise.all([install.addAgent(), install.addToken(admin.email)]);
  const [agent, user] = [sceneClient(url, key), sceneClient(url, token)];
  const session_id = `session-${"long".repeat(30)}`;
  const call = (command) => ({
    pending_action: { tool: "run_command", arguments: { command } },
    session_id,
    group_id: "turn-1",
  });
  await agent.registerTools([{ name: "run_command" }, { name: checkpoint().pending_action.tool }]);
  const finished = await agent.create(call("make report"));
  await user.decide(finished, "edit", { arguments: { command: "make report --quiet" }, note: "Less noise." });
  await agent.resume(finished);
  await agent.report(finished, "succeeded");
  const pending = await agent.create({ ...call(`echo ${"x".repeat(3000)}`), risk_level: "critical" });
  await user.send("POST", `/reviews/${pending.id}/assign`, { assignee: "me" });
  await user.send("POST", `/reviews/${pending.id}/comments`, { text: "Looking at it." });
  for (const payload of [checkpoint, clarification, snapshot, incompleteTask, toolFailure])
    await agent.create(payload({ session_id }));
  return { finished, pending, session: new URLSearchParams({ agent: name, id: session_id }) };
}

test("every page is accessible in both themes, fits a phone, tells local time and is secured", async ({ newPage }) => {
  test.setTimeout(300_000);
  // An install of its own, since the set-up page exists only until there is an admin.
  const install = await createInstall();
  const page = await newPage({ timezoneId: ZONE });
  try {
    const { url, log } = await install.serve();
    await page.addInitScript(() => {
      window.violations = [];
      addEventListener("securitypolicyviolation", (event) =>
        violations.push(`${event.blockedURI} in ${event.sourceFile}`),
      );
    });
    const left = new Set(FOLDERS.map(routeOf));
    async function visit(route, address = url + route) {
      expect(left.delete(route), `${route} is a page`).toBe(true);
      await test.step(route, () => inspect(page, address));
    }

    await visit("/setup/[secret]", /http\S+\/setup\/\S+/.exec(log)[0]);
    const [admin, invited] = await Promise.all([
      install.addUser("admin"),
      install.runJson(["user", "add", "invited@example.com", "--role", "operator"]),
    ]);
    const other = await install.addUser("auditor");
    await visit("/invitation/[secret]", invited.invite_url);
    await visit("/reset/[secret]", (await install.runJson(["user", "reset", other.email])).reset_url);
    await visit("/sign-in");

    const [{ finished, pending, session }] = await Promise.all([seed(install, url, admin), signIn(page, admin, url)]);
    await visit("/reviews/[id]", `${url}/reviews/${pending.id}`);
    for (const name of ["Approve", "Edit", "Reject"])
      await expect(partsOf(page).button(name)).toBeInViewport({ ratio: 1 });
    await visit("/audit/reviews/[id]", `${url}/audit/reviews/${finished.id}`);
    await visit("/sessions", `${url}/sessions?${session}`);

    expect(
      [...left].filter((route) => route.includes("[")),
      "pages that need an address here",
    ).toEqual([]);
    for (const route of left) await visit(route);
  } finally {
    await page.close();
    await install.remove();
  }
});

test("every page has a loading and an error state", () => {
  const hasAbove = (folder, file) =>
    existsSync(join(APP, folder, file)) || (folder !== "." && hasAbove(dirname(folder), file));
  expect(FOLDERS.filter((folder) => !hasAbove(folder, "error.tsx"))).toEqual([]);
  // The queue draws its own. The others arrive whole, and are reached by address and not from another page.
  const waiting = FOLDERS.filter((folder) => !/\(queue\)|\(public\)|forbidden/.test(folder));
  expect(waiting.filter((folder) => !hasAbove(folder, "loading.tsx"))).toEqual([]);
});
