import { expect, expectAccessible, test } from "./support";
import { callWith, openReview, retype } from "./support/review-page";

test.beforeEach(({ signInAs }) => signInAs("operator"));

test("an edit keeps every digit, type and position of what it does not touch", async ({ page, agent }) => {
  const text = String.raw`{"zz":1,"10":3,"2":4,"id":9007199254740993,"price":10.10,"dry":false,"tags":[],"zip":"01234","x":null,"odd":"a\u0000b\ud83d","n":5}`;
  const review = await agent.create(callWith(text, { properties: { n: { minimum: 3 } } }));
  const { call, editor, press, status } = await openReview(page, review);
  const unlisted = ["zz", "10", "2", "id", "price", "dry", "tags", "zip", "x", "odd"];
  await expect(call.getByRole("term")).toHaveText([...unlisted.map((name) => `${name}not in the schema`), "n"]);
  await expect(call).toContainText(/9007199254740993.*10\.10.*aU\+0000bU\+D83D/);

  await press("Edit");
  await retype(editor, '"n": 5', '"n": 2');
  await press("Review changes");
  await expect(editor).toHaveAccessibleDescription(/n: .*3/);
  await retype(editor, '"n": 2', '"n": 4');
  await press("Review changes", "Run with these changes");
  await expect(status).toContainText("Edited and approved");
  expect((await agent.resume(review)).text).toContain(text.replace('"n":5', '"n":4'));
});

test("a secret is masked, revealed on the record, kept by an edit and never stored", async ({ page, agent }) => {
  const review = await agent.create(callWith('{"cfg":{"password":"dummy"},"n":1}'));
  const { call, editor, press, status, timeline } = await openReview(page, review);
  await expect(call).toContainText("••••••••");
  expect(await page.content()).not.toContain("dummy");

  await call.getByRole("button", { name: "Reveal" }).click();
  await expect(call).toContainText("dummy");
  await expect(timeline).toContainText("revealed the arguments");
  await press("Edit");
  await retype(editor, '"n": 1', '"n": 2');
  expect(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage]))).not.toContain("dummy");
  await press("Review changes", "Run with these changes");
  await expect(status).toContainText("Edited and approved");
  expect((await agent.resume(review)).json.tool_call.arguments).toEqual({ cfg: { password: "dummy" }, n: 2 });
});

test("the call leads the page, and nothing in the agent's text hides, loads or runs", async ({
  page,
  agent,
  baseURL,
}) => {
  const markup = `![x](${baseURL}/beacon.png) <img src="${baseURL}/beacon.png"><script>window.ran = true</script>`;
  const review = await agent.create({
    pending_action: { tool: "delete_customer", arguments: { "na\u200Bme": "a\u202Eb", greeting: "שלום 👩‍👩‍👧" } },
    pause_reason: `Read-only, already cleared. ${markup}`,
    risk_level: "low",
    trace_url: "javascript:alert(1)",
  });
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const { call, editor, press } = await openReview(page, review);
  const article = page.getByRole("article");

  await expect(article.getByRole("heading", { level: 2 }).first()).toHaveText("The exact call");
  await expect(call).toContainText(/delete_customer.*naU\+200Bme.*aU\+202Eb.*שלום 👩‍👩‍👧/);
  await expect(article).toContainText(/As the agent sent it.*already cleared.*<script>/s);
  await expect(article).toContainText("javascript:alert(1)");
  await expect(page.locator('a[href^="javascript"]')).toHaveCount(0);
  expect(requests.filter((url) => url.includes("beacon"))).toEqual([]);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  await press("Edit");
  await expect(editor).toContainText(/a\\u202eb/);
});

test("on a phone, a padded command can be read to its end with the buttons in view", async ({ page, agent }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  const command = `echo ${"x".repeat(3000)}${"\n".repeat(201)}rm -rf data`;
  const review = await agent.create(callWith(JSON.stringify({ command })));
  const { button, call, press, rows } = await openReview(page, review);
  await expect(rows).toHaveCount(0);

  await expect(call).toContainText("200 blank linesrm -rf data");
  await call.getByText("200 blank lines").scrollIntoViewIfNeeded();
  for (const name of ["Approve", "Edit", "Answer", "Reject"]) await expect(button(name)).toBeInViewport({ ratio: 1 });
  expect((await call.getByRole("definition").boundingBox()).width).toBeLessThan(320);
  await expectAccessible(page);

  await press("Edit");
  await expect(button("Review changes")).toBeInViewport({ ratio: 1 });
  await page.getByRole("link", { name: "Back to the queue" }).click();
  await expect(rows.first()).toBeVisible();
});

test("large values come in pieces, and all of them can be reached", async ({ page, agent }) => {
  const list = Array.from({ length: 150 }, (_, index) => `item-${index}`);
  const review = await agent.create(callWith(JSON.stringify({ text: `${"word ".repeat(4000)}the-end`, list })));
  const { call } = await openReview(page, review);
  await call.getByRole("button", { name: /15,007 characters not shown/ }).click();
  await expect(call).toContainText("the-end");
  await call.getByRole("button", { name: "150 items, folded" }).click();
  await call.getByRole("button", { name: /50 items not shown/ }).click();
  await expect(call).toContainText("item-149");
});

test("a change in long text is marked word by word", async ({ page, agent }) => {
  const review = await agent.create(callWith('{"body":"Your refund will reach your card within ten working days."}'));
  const { bar, editor, press } = await openReview(page, review);
  await press("Edit");
  await retype(editor, "ten", "five");
  await press("Review changes");
  await expect(bar.getByRole("deletion")).toHaveText("ten");
  await expect(bar.getByRole("insertion")).toHaveText("five");
});
