import { toolFailure } from "../test/payloads";
import { expect, expectAccessible, test, unique } from "./support";
import { callWith, openReview, refund, retype } from "./support/review-page";

const onDisk = (page) => page.evaluate(() => JSON.stringify(localStorage));
const unsentOf = (page) => page.getByRole("region", { name: "Your unsent text" });

test.beforeEach(({ signInAs }) => signInAs("operator"));

test("each form keeps its own text, and Approve says that an edit is unsent", async ({ page, agent }) => {
  const review = await agent.create(refund());
  const { bar, editor, note, press, status } = await openReview(page, review);
  await press("Edit");
  await retype(editor, "500", "20");
  await note.fill("Reduced to 20");
  await press("Cancel", "Reject");
  await expect(note).toHaveValue("");
  await note.fill("Do not refund, fraud");
  await press("Add context for the agent");
  await bar.getByLabel("New context").fill("The card is stolen");
  await press("Cancel", "Approve");
  await expect(bar.getByRole("alert")).toContainText("You have an unsent edit");
  await press("Open the edit");
  await expect(note).toHaveValue("Reduced to 20");
  await press("Cancel", "Approve", "Approve and run");
  await expect(status).toContainText("Approved by");
  expect((await agent.read(review)).decision).toMatchObject({ type: "approve", note: null, context: null });
});

test("the loser of a race reaches her text after a rejection, a revoke and a move", async ({
  page,
  agent,
  apiAs,
  browserErrors,
}) => {
  browserErrors.allow(/404/);
  const review = await agent.create(refund());
  const manager = await apiAs("manager");
  const { bar, editor, note, press } = await openReview(page, review);
  await press("Edit");
  await retype(editor, "500", "20");
  await note.fill("Reduced to 20");
  await manager.decide(review, "reject");
  await press("Close");
  await expect(unsentOf(page)).toContainText(/"amount": 20.*Reduced to 20/s);
  await expectAccessible(page);

  await press("Revoke");
  await expect(note).toHaveValue("");
  await press("Revoke and reopen", "Edit");
  await expect(note).toHaveValue("Reduced to 20");
  await expect(editor).toContainText('"amount": 20');

  await manager.send("POST", `/reviews/${review.id}/move`, { queue: "managers" });
  await expect(bar).toHaveCount(0);
  await expect(unsentOf(page)).toContainText("Reduced to 20");
  await page.reload();
  await expect(unsentOf(page)).toContainText("Reduced to 20");
  await page.getByRole("button", { name: "Discard" }).click();
  expect(await onDisk(page)).not.toContain("Reduced");
});

test("a draft that 0.1.0 saved opens, in the form that it was for", async ({ page, agent }) => {
  const review = await agent.create(refund());
  const { editor, note, press } = await openReview(page, review);
  await press("Reject");
  await note.fill("x");
  await page.evaluate((id) => {
    const key = Object.keys(localStorage).find((name) => name.endsWith(id));
    const texts = { note: "Reduced to 20", context: "", answer: "", option: "", toAgent: "", outcome: "" };
    const edit = { arguments: '{"order": "A-17", "amount": 20}', basedOn: 1, apart: false, secret: false };
    localStorage.setItem(key, JSON.stringify({ move: null, version: 1, ...texts, ...edit, at: Date.now() }));
  }, review.id);
  await page.reload();
  await press("Approve");
  await expect(note).toHaveValue("");
  await press("Open the edit");
  await expect(note).toHaveValue("Reduced to 20");
  await expect(editor).toContainText('"amount": 20');
});

test("what is typed into a secret field never rests on the disk", async ({ page, agent }) => {
  const schema = {
    type: "object",
    properties: { word: { type: "string", writeOnly: true }, text: { type: "string" } },
  };
  const inIndexedDb = () =>
    new Promise((resolve) => {
      indexedDB.open("keyval-store").onsuccess = ({ target }) => {
        const all = target.result.transaction("keyval").objectStore("keyval").getAll();
        all.onsuccess = () => resolve(all.result.length);
      };
    });
  const review = await agent.create(callWith(JSON.stringify({ n: 1, text: "some words ".repeat(10_000) }), schema));
  const { bar, note, press } = await openReview(page, review);
  const field = (name) => bar.getByRole("textbox", { name, exact: true });
  await press("Edit");
  await field("n").fill("2");
  await expect.poll(() => page.evaluate(inIndexedDb)).toBe(1);
  await press("Add word");
  await field("word").fill("swordfish");
  await expect(bar).toContainText("lasts only until the tab closes");
  await expect.poll(() => page.evaluate(inIndexedDb)).toBe(0);
  expect(await onDisk(page)).not.toContain("draft");
  await page.reload();
  await expect(field("word")).toHaveValue("swordfish");

  await press("Reset");
  await note.fill("Use password=swordfish9");
  expect(await onDisk(page)).not.toContain("swordfish");
});

test("a form says that it lifts a halt only if no other review halts the task", async ({ page, agent }) => {
  const task_id = unique("task");
  const [first, second] = [await agent.create(toolFailure({ task_id })), await agent.create(toolFailure({ task_id }))];
  const { bar, press } = await openReview(page, first);
  await press("Requeue");
  await expect(bar).toContainText(`The task stays halted by review #${second.number}.`);
  await expect(bar).not.toContainText("lifts the halt");
  await openReview(page, second);
  await press("Requeue");
  await bar.getByLabel("New context").fill("Fixed");
  await press("Requeue the task");
  await expect(bar.getByRole("status")).toContainText("Requeued");
  await openReview(page, first);
  await expect(bar).toContainText("This lifts the halt");
});
