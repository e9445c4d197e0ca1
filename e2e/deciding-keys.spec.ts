import fc from "fast-check";
import { clarification } from "../test/payloads";
import { test as base, expect, expectAccessible, ownInstall } from "./support";
import { addLatency } from "./support/latency";
import { openReview, partsOf, refund, takeABeat } from "./support/review-page";

/** Keys go by the order of the whole queue, so these tests share an install with no other file and leave it clear. */
const test = base.extend({
  install: ownInstall(),
  agent: async ({ agent }, use) => {
    await use(agent);
    const { json } = await agent.send("GET", "/reviews?status=pending&limit=200");
    await Promise.all(json.items.map((review) => agent.withdraw(review)));
  },
});

const COMMIT = "Control+Enter";
const signalOf = (page) => page.getByRole("status", { name: "Keyboard" });
const type = (page, text, delay = 30) => page.keyboard.type(text, { delay });

async function refunds(agent, count) {
  const reviews = [];
  while (reviews.length < count) reviews.push(await agent.create(refund()));
  return reviews;
}

async function openSlowly(page, review) {
  const parts = await openReview(page, review);
  await expect(parts.button("Reject")).toBeEnabled();
  await addLatency(page);
  return parts;
}

test.beforeEach(({ signInAs }) => signInAs("operator"));

test("R and a note, typed while the last decision saves, land whole in Reject", async ({ page, agent }) => {
  const [first, second] = await refunds(agent, 3);
  const { note, button } = await openSlowly(page, first);
  await page.keyboard.press("a");
  await page.keyboard.press(COMMIT);
  await type(page, "ralready refunded");
  await expect(button("Reject and stop")).toBeVisible();
  await expect(note).toHaveValue("already refunded");
  await page.keyboard.press(COMMIT);
  await expect.poll(() => agent.read(second)).toMatchObject({ decision: { type: "reject", note: "already refunded" } });
  expect((await agent.read(first)).decision.type).toBe("approve");
});

test("text after a click on Reject lands whole, even before the review has loaded", async ({ page, agent }) => {
  const review = await agent.create(refund());
  const { note, button } = partsOf(page);
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/body", (route) => held.then(() => route.continue()));
  await page.goto(`/reviews/${review.id}`);
  await addLatency(page);
  await button("Reject").click({ force: true });
  await type(page, "too ");
  await expect(signalOf(page)).toContainText("The form opens as soon");
  release();
  await type(page, "late, and a duplicate");
  await expect(note).toHaveValue("too late, and a duplicate");
  await expect(page.getByRole("button", { name: "Take", exact: true })).toBeVisible();
});

test("text after a click on a choice goes to the answer", async ({ page, agent }) => {
  const question = await agent.create(clarification());
  const other = await agent.create(refund());
  const { bar } = await openSlowly(page, question);
  const choices = page.getByRole("list", { name: "Choices" }).getByRole("button");
  await choices.first().click();
  await type(page, "ok ");
  await choices.last().click();
  await type(page, "archive ");
  await bar.getByRole("radio").first().click();
  await type(page, "it");
  await expect(bar.getByLabel("Anything to add")).toHaveValue("ok archive it");
  await page.keyboard.press(COMMIT);
  await expect.poll(() => agent.read(question)).toMatchObject({ decision: { answer: "ok archive it" } });
  expect((await agent.read(other)).status).toBe("pending");
});

test("text after a click on a choice waits for the form's script", async ({ page, agent }) => {
  const question = await agent.create(clarification());
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/_next/static/chunks/**", async (route) => {
    const response = await route.fetch();
    if ((await response.text()).includes("You have an unsent edit")) await held;
    await route.fulfill({ response });
  });
  await page.goto(`/reviews/${question.id}`, { waitUntil: "commit" });
  await page.getByRole("list", { name: "Choices" }).getByRole("button").first().click();
  await type(page, "ok a");
  await expect(signalOf(page)).toContainText("The form opens as soon");
  release();
  await type(page, "rchive it");
  await expect(partsOf(page).bar.getByLabel("Anything to add")).toHaveValue("ok archive it");
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a word that starts with A approves nothing, and a meant A does", async ({ page, agent }) => {
  const [first, second, third] = await refunds(agent, 3);
  const { note, button, bar } = await openSlowly(page, first);
  await type(page, "already refunded");
  await page.keyboard.press(COMMIT);
  await page.keyboard.press(COMMIT);
  await expect(signalOf(page)).toContainText("Nothing was sent");
  await expect(button("Approve and run")).toBeEnabled();
  await expectAccessible(page);
  await page.reload();
  await expect(note).toHaveValue("lready refunded");
  await page.keyboard.press(COMMIT);
  await expect(signalOf(page)).toContainText("Nothing was sent");
  await page.keyboard.press("Escape");

  await test.step("nor with rows ticked, where a capital opens the bulk approval", async () => {
    await page.getByRole("checkbox", { name: `Select #${third.number}` }).check();
    await page.keyboard.press("Shift+A");
    await type(page, "lready refunded");
    await expect(page.getByRole("button", { name: "Approve 1 call" })).toBeVisible();
    await page.keyboard.press(COMMIT);
    await expect(signalOf(page)).toContainText("Nothing was sent");
    await page.getByRole("button", { name: "Cancel" }).click();
  });

  await type(page, "jjk", 0);
  await expect(page).toHaveURL(new RegExp(second.id));
  await expect(button("Approve")).toBeEnabled();
  await takeABeat(page);
  await page.keyboard.press("a");
  await takeABeat(page);
  await type(page, "As agreed");
  await expect(note).toHaveValue("As agreed");
  await page.keyboard.press(COMMIT);
  await expect(bar).toContainText(`Approved #${second.number}`);
  for (const review of [first, third]) expect((await agent.read(review)).status).toBe("pending");
});

test("single keys are off while a form is open, and when it goes from under the typist", async ({
  page,
  agent,
  apiAs,
  browserErrors,
}) => {
  browserErrors.allow(/404/);
  const [review] = await refunds(agent, 2);
  const manager = await apiAs("manager");
  const { press, note } = await openSlowly(page, review);
  await press("Reject");
  await partsOf(page).call.getByRole("heading").click();
  await page.keyboard.press("j");
  await expect(signalOf(page)).toContainText("single keys are off");

  await note.click();
  await type(page, "Fraud ");
  await manager.send("POST", `/reviews/${review.id}/move`, { queue: "managers" });
  const unsent = page.getByRole("region", { name: "Your unsent text" });
  while (!(await unsent.isVisible())) await type(page, "j", 100);
  await type(page, "ja");
  await expect(signalOf(page)).toContainText("no field has the focus");
  await expect(page).toHaveURL(new RegExp(review.id));
  await expect(unsent).toContainText("Fraud j");
});

test("words typed at random moments approve nothing that was not meant", async ({ page, agent }) => {
  const reviews = await refunds(agent, 14);
  const { button, bar } = await openSlowly(page, reviews[0]);
  const meant = [];
  const escapeAll = async () => {
    await expect(bar.locator("[type=submit] svg")).toHaveCount(0);
    await page.keyboard.press("Escape");
    await expect(button("Approve")).toBeEnabled();
  };
  const moments = {
    idle: async () => {},
    async saving() {
      meant.push(page.url().split("/").at(-1));
      await button("Approve").click();
      // An earlier round may have left letters in the note, which puts the form in doubt.
      await partsOf(page).note.click();
      await page.keyboard.press(COMMIT);
    },
    // A row in the middle, since one that was just approved stays in the list for a moment.
    loading: () =>
      partsOf(page)
        .rows.nth(4 + 2 * meant.length)
        .click(),
    checkbox: () => page.getByRole("checkbox").first().click(),
    async cancelled() {
      await button("Reject").click();
      await page.keyboard.press("Escape");
    },
    async dialog() {
      await page.getByRole("button", { name: "Commands" }).click();
      await page.keyboard.press("Escape");
    },
  };
  const words = fc.constantFrom("already", "a", "ja", "ok", "take", "back", "wait", "keep", "data", "edit", "paid");
  const round = fc.record({
    text: fc.array(words, { minLength: 2, maxLength: 3 }).map((some) => some.join(" ")),
    after: fc.integer({ min: 0, max: 600 }),
    delay: fc.integer({ min: 0, max: 60 }),
  });
  const starts = Object.entries(moments);

  for (const [index, { text, after, delay }] of fc.sample(round, { seed: 13, numRuns: 12 }).entries()) {
    const [name, start] = starts[index % starts.length];
    await test.step(`"${text}", ${after} ms after ${name}`, async () => {
      await start();
      await page.waitForTimeout(after);
      await type(page, text, delay);
      await page.keyboard.press(COMMIT);
      await escapeAll();
    });
  }

  const ended = await Promise.all(reviews.map((review) => agent.read(review)));
  expect(
    ended
      .filter(({ status }) => status !== "pending")
      .map(({ id }) => id)
      .sort(),
  ).toEqual(meant.sort());
  expect(ended.filter(({ assignee }) => assignee)).toEqual([]);
});
