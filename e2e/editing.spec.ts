import { expect, expectAccessible, test } from "./support";
import { callWith, openReview, partsOf } from "./support/review-page";

const payee = (method, field) => ({
  type: "object",
  required: ["method", field],
  properties: { method: { const: method }, [field]: { type: "string" } },
});

const ORDER_SCHEMA = {
  type: "object",
  required: ["amount", "lines"],
  $defs: {
    line: {
      type: "object",
      required: ["sku", "count"],
      additionalProperties: false,
      properties: { sku: { type: "string" }, count: { type: "integer", minimum: 1 } },
    },
  },
  properties: {
    amount: { type: "number", maximum: 1000, description: "In euros. <img src=x>" },
    speed: { enum: ["standard", "express"] },
    lines: { type: "array", items: { $ref: "#/$defs/line" } },
    coupon: { type: ["string", "null"] },
    payee: { oneOf: [payee("card", "last4"), payee("bank", "iban")] },
    gift: { type: "boolean", default: true },
    retries: { type: "integer", default: 3 },
  },
};
const UNTOUCHED = '"id":9007199254740993,"price":10.10,"zip":"01234","10":1,"2":2,"password":"dummy"';

async function expectAccessibleInBothThemes(page) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveClass(new RegExp(colorScheme));
    await expectAccessible(page);
  }
}

const storedDrafts = (page) =>
  page.evaluate(() =>
    Object.entries(localStorage)
      .filter(([key]) => key.includes("draft"))
      .join(),
  );

test("the form and the JSON edit one text, which outlives its tab", async ({
  page: first,
  context,
  signInAs,
  agent,
}) => {
  test.slow();
  const text = String.raw`{"amount":500,"speed":"standard","lines":[{"sku":"A","count":1},{"sku":"B","count":2}],"coupon":null,"payee":{"method":"card","last4":"4242"},"letter":"Dear customer,\r\nthank you.","old":true,${UNTOUCHED}}`;
  const review = await agent.create(callWith(text, ORDER_SCHEMA));
  await signInAs("operator");
  let page = first;
  let { bar, editor, press } = await openReview(page, review);
  const field = (name) => bar.getByLabel(name, { exact: true });

  await press("Edit");
  await expect(field("amount")).toBeFocused();
  await expect(field("amount")).toHaveAccessibleDescription("At most 1000. In euros. <img src=x>");
  await field("amount").fill("5000");
  await expect(field("amount")).toHaveAccessibleDescription(/Must be at most 1000/);
  await expect(editor.locator(".cm-lintRange-error").last()).toContainText("5000");
  await expectAccessibleInBothThemes(page);

  await field("speed").selectOption("express");
  await press("Remove lines › 0", "Add an item to lines");
  await page.keyboard.type("C");
  await expect(field("lines › 1 › count")).toHaveAccessibleDescription(/Required/);
  await field("lines › 1 › count").pressSequentially("12");
  await field("Type of coupon").selectOption("Text");
  await field("coupon").fill("SPRING");
  await field("Type of payee").selectOption("bank");
  await field("payee › iban").fill("XX00");
  await field("letter").press("ControlOrMeta+End");
  await page.keyboard.type("\nBye");
  await press("Remove old", "Add gift");
  await field("gift").selectOption("false");
  await press("Add a field to the arguments");
  await page.keyboard.type("ref\n");
  await expect(field("ref")).toBeFocused();
  await page.keyboard.type("007");

  await field("amount").fill("1,5");
  await press("Review changes");
  await expect(field("amount")).toHaveAccessibleDescription(/Not a number/);

  page = await context.newPage();
  await first.close();
  ({ bar, editor, press } = await openReview(page, review));
  await expect(field("amount")).toHaveValue("1,5");
  await field("amount").fill("15.50");
  await editor.press("ControlOrMeta+End");
  await page.keyboard.type("x");
  await expect(bar).toContainText("The form waits until the JSON is one valid object");
  await expect(editor).toHaveAccessibleDescription(/at line \d+/);
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Tab");
  await expect(bar.getByLabel("Note")).toBeFocused();

  await editor.press("ControlOrMeta+Enter");
  const changes = bar.getByRole("list", { name: "Changes" }).getByRole("listitem");
  await expect(changes.filter({ hasText: "lines" })).toHaveCount(4);
  await press("Run with these changes");
  await expect(partsOf(page).status).toContainText("Edited and approved");
  expect((await agent.resume(review)).text).toContain(
    String.raw`{"amount":15.50,"speed":"express","lines":[{"sku":"B","count":2},{"sku":"C","count":12}],"coupon":"SPRING","payee":{"method":"bank","iban":"XX00"},"letter":"Dear customer,\r\nthank you.\r\nBye",${UNTOUCHED},"gift":false,"ref":"007"}`,
  );
  expect(await storedDrafts(page)).toBe("");
});

test("code is shown and edited as code on a phone, and no secret lingers", async ({
  page,
  signInAs,
  agent,
  browserErrors,
}) => {
  await page.setViewportSize({ width: 360, height: 740 });
  const call = {
    statement: "DELETE FROM carts\nWHERE owner = 'a\u202Eb'",
    command: "make deploy",
    change: "--- a/limits.txt\n+++ b/limits.txt\n@@ -1 +1 @@\n-ten\n+twenty\n",
    hosts: ["one", "two", "three"],
    password: "dummy",
    a: { b: { c: { d: { e: { f: { g: [1] } } } } } },
  };
  const review = await agent.create({ pending_action: { tool: "maintain", arguments: call } });
  await signInAs("operator");
  const { bar, button, call: shown, editor, press } = await openReview(page, review);
  const field = (name) => bar.getByLabel(name, { exact: true });
  await expect(shown).toContainText(/SQL.*aU\+202Eb.*Shell command.*make deploy.*Patch.*\+twenty/s);
  await expectAccessibleInBothThemes(page);

  await press("Edit");
  await expect(field("statement")).toContainText("aU+202Eb");
  await field("statement").press("ControlOrMeta+End");
  await page.keyboard.type(" AND stale");
  await field("a › b › c › d › e › f › g").fill("[10.10]");
  await press("Remove hosts › 0");
  await expect(button("Review changes")).toBeInViewport({ ratio: 1 });
  expect(
    await bar
      .locator("form > div")
      .first()
      .evaluate((box) => box.scrollWidth),
  ).toBeLessThanOrEqual(360);
  await expectAccessibleInBothThemes(page);

  await bar.getByRole("tab", { name: "JSON" }).click();
  await expect(editor).toContainText(String.raw`a\u202eb' AND stale`);
  await expectAccessible(page);
  await press("Review changes");
  await expect(bar.getByRole("list", { name: "Changes" }).getByRole("listitem")).toHaveText([
    /^statement.*AND stale/s,
    /^hosts › 0RemovedBeforeone$/,
    /g › 0Changed.*10\.10$/,
  ]);
  await press("Back", "Replace password");
  await page.keyboard.type("typed-secret");
  await page.reload();
  await expect(field("password")).toHaveValue("typed-secret");
  expect(await storedDrafts(page)).toBe("");
  await press("Undo password");
  expect(await storedDrafts(page)).toContain("AND stale");

  // The open page may read once more before it leaves.
  browserErrors.allow(/401/);
  await page.getByRole("button", { name: /Account menu/ }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await page.waitForURL(/sign-in/);
  expect(await storedDrafts(page)).toBe("");
});

test("6 MB of text or of small values can be edited, reloaded and compared", async ({ page, signInAs, agent }) => {
  test.slow();
  const words = Array.from({ length: 560_000 }, (_, index) => `word${index}`).join(" ");
  const rows = Array.from({ length: 100_000 }, (_, index) => `row ${index} `.padEnd(57, "."));
  const long = await agent.create(callWith(JSON.stringify({ text: words })));
  const many = await agent.create(callWith(JSON.stringify({ rows })));
  await signInAs("operator");
  const { bar, press, status } = await openReview(page, long);
  const field = (name) => bar.getByLabel(name, { exact: true });
  const isStored = (text) =>
    new Promise((resolve) => {
      indexedDB.open("keyval-store").onsuccess = ({ target }) => {
        const all = target.result.transaction("keyval").objectStore("keyval").getAll();
        all.onsuccess = () => resolve(all.result.some((draft) => draft.includes(text)));
      };
    });

  await press("Edit");
  await expect(field("text")).toBeFocused();
  await page.keyboard.type("first ");
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type(" last");
  await expect.poll(() => page.evaluate(isStored, " last")).toBe(true);
  await page.reload();
  await expect(field("text")).toContainText("first word0");
  await press("Review changes");
  await expect(bar.getByRole("insertion")).toHaveText(["first", "last"], { timeout: 60_000 });

  await openReview(page, many);
  await press("Edit");
  await field("Page of rows").fill("2500");
  await field("rows › 99998").fill("changed");
  await press("Remove rows › 99970", "Review changes");
  await expect(bar.getByRole("list", { name: "Changes" }).getByRole("listitem")).toHaveText(
    [/^rows › 99970Removed/, /^rows › 99997Changed.*changed$/],
    { timeout: 60_000 },
  );
  await press("Run with these changes");
  await expect(status).toContainText("Edited and approved", { timeout: 60_000 });
  const expected = rows.with(99_998, "changed").toSpliced(99_970, 1);
  expect((await agent.resume(many)).text.includes(JSON.stringify({ rows: expected }))).toBe(true);
});
