import { call } from "../test/client";
import { agent as agentSays, lookUp, user } from "../test/conversation";
import { expect, expectAccessible, fitsWidth, test, unique } from "./support";
import { openReview } from "./support/review-page";

const ORDER = {
  order_id: "ord_7",
  status: "delivered",
  total: 120,
  card: { id: "card_5", brand: "visa", last_four: "4242" },
};
const refund = (rest = {}) =>
  call(
    "refund_order",
    { order_id: "ord_7", status: "refunded", card_id: "card_5", amount: 999 },
    {
      messages: [
        user("My lamp came broken."),
        ...lookUp("get_order", { order_id: "ord_7" }, ORDER),
        agentSays("I can refund <b>120 EUR</b>. Shall I?"),
        user("Yes."),
      ],
      preview: {
        title: "Refund 999.00 EUR",
        changes: [{ label: "Balance", before: "0.00", after: "999.00" }],
        links: [
          { label: "The order", url: "https://shop.example.com/orders/7" },
          { label: "A trap", url: "javascript:alert(1)" },
        ],
      },
      ...rest,
    },
  );

test("the request, the record, the preview and the guidance are on the first screen, and lead to their sources", async ({
  page,
  install,
  agent,
  signInAs,
}) => {
  const rules = [
    { name: "refunds", when: { agent: agent.name }, effect: "review", guidance: "Never more than was paid." },
  ];
  await install.runJson(["policy", "apply", "-"], { input: JSON.stringify({ rules }) });
  await signInAs("operator");
  const requested = [];
  page.on("request", (request) => requested.push(new URL(request.url()).host));
  await expect.poll(async () => (await agent.create(refund())).policy.rule).toBe("refunds");
  const review = await agent.create(refund());
  const parts = await openReview(page, review);

  const article = page.getByRole("article");
  const texts = [
    "My lamp came broken.",
    "I can refund <b>120 EUR</b>. Shall I?",
    "Never more than was paid.",
    "Refund 999.00 EUR",
  ];
  for (const text of texts) await expect(article.getByText(text, { exact: true }).first()).toBeInViewport({ ratio: 1 });
  const record = page.locator("[data-record]");
  await expect(record).toBeInViewport({ ratio: 1 });
  await expect(record).toContainText(/status.*delivered.*refunded/);
  await expect(parts.call).toContainText("visa · last_four 4242");
  await expect(parts.call.getByText("not in the run")).toHaveCount(2);
  await expect(article.getByRole("link", { name: /The order \(shop\.example\.com\)/ })).toHaveAttribute(
    "href",
    "https://shop.example.com/orders/7",
  );
  await expect(article.getByRole("link", { name: /A trap/ })).toHaveCount(0);
  await expectAccessible(page);

  await parts.call.getByRole("button", { name: "card_id is in a tool's result" }).click();
  const source = page.getByRole("dialog", { name: "Message 3 of 5" });
  await expect(source.getByRole("mark")).toHaveText("card_5");
  await page.keyboard.press("a");
  await page.keyboard.press("Escape");
  await expect(source).toBeHidden();
  await expect(parts.note).toBeHidden();

  await page.setViewportSize({ width: 375, height: 700 });
  const tops = [];
  for (const each of [parts.call, article.getByText(texts[0]).first(), record, article.getByText(texts[2])])
    tops.push((await each.boundingBox()).y);
  expect(tops).toEqual(tops.toSorted((a, b) => a - b));
  expect(await fitsWidth(page)).toBe(true);
  expect(requested).not.toContain("shop.example.com");
});

test("an edit marks the preview as out of date, and a repeat names the call that it repeats", async ({
  page,
  agent,
  signInAs,
  apiAs,
}) => {
  await signInAs("operator");
  const session_id = unique("run");
  const [first, second] = [await agent.create(refund({ session_id })), await agent.create(refund({ session_id }))];
  await openReview(page, second);
  await expect(page.getByText(`The very same call is waiting too, in review #${first.number}`)).toBeVisible();
  await expect(page.getByRole("list", { name: "Earlier in this run" })).toContainText(`#${first.number}`);
  await expect(page.getByText("Out of date")).toBeHidden();
  await (await apiAs("operator")).decide(second, "edit", { arguments: { order_id: "ord_7", amount: 120 } });
  await expect(page.getByText("This describes the call before it was edited.")).toBeVisible();
});

test("old and new text are one diff, with the changed sign marked", async ({ page, agent, signInAs }) => {
  await signInAs("operator");
  const edits = [{ oldText: "if a > b:\n  go()", newText: "if a < b:\n  go()" }];
  const { call: shown } = await openReview(page, await agent.create(call("edit_file", { path: "a.py", edits })));
  await expect(shown.getByRole("deletion")).toHaveText(">");
  await expect(shown.getByRole("insertion")).toHaveText("<");
  await expect(shown.getByText("go()")).toHaveCount(1);
});

test("a note is saved as a reply, added to the next decision, and removed on the account page", async ({
  page,
  agent,
  signInAs,
}) => {
  await signInAs("operator");
  const [first, second] = [await agent.create(call("pay", { n: 1 })), await agent.create(call("pay", { n: 2 }))];
  const { press, note, bar } = await openReview(page, first);
  await press("Reject");
  await note.fill("Ask for the receipt.");
  await press("Save as a reply");
  await expect(bar.getByRole("list", { name: "Saved replies" })).toBeVisible();

  await openReview(page, second);
  await press("Reject");
  await note.fill("Not yet.");
  await press("Ask for the receipt.");
  await expect(note).toBeFocused();
  await page.keyboard.press("Control+Enter");
  await expect.poll(async () => (await agent.read(second)).decision?.note).toBe("Not yet. Ask for the receipt.");

  await page.goto("/account");
  await page.getByRole("button", { name: "Remove “Ask for the receipt.”" }).click();
  await expect(page.getByText("To save one, type a note")).toBeVisible();
});

test("the queue groups by run, and the keys follow what is drawn", async ({ page, agent, signInAs }) => {
  await signInAs("operator");
  const post = (n, session_id) => agent.create(call("Bash", { command: `echo ${n}` }, { session_id }));
  const [first, , third] = [await post(1, "a"), await post(2, "b"), await post(3, "a")];
  await page.goto(`/reviews/${first.id}?agent=${agent.name}`);
  await page.getByRole("button", { name: "Group by run" }).click();
  const list = page.getByRole("list", { name: "Reviews" });
  await expect(list.getByRole("listitem")).toHaveText([
    /2 listed .* run a/,
    /^echo 1/,
    /^echo 3/,
    /1 listed .* run b/,
    /^echo 2/,
  ]);
  await page.keyboard.press("j");
  await expect(page).toHaveURL(new RegExp(third.id));
});

test("the app can be installed, and asks not to be indexed, with no sign-in", async ({ page, request }) => {
  await page.goto("/sign-in");
  const manifest = await (await request.get(await page.locator("link[rel=manifest]").getAttribute("href"))).json();
  expect(manifest).toMatchObject({ display: "standalone", start_url: "/" });
  const apple = await page.locator("link[rel=apple-touch-icon]").getAttribute("href");
  for (const src of [...manifest.icons.map((icon) => icon.src), apple]) {
    expect((await request.get(src)).headers()["content-type"]).toBe("image/png");
  }
  expect(await (await request.get("/robots.txt")).text()).toContain("Disallow: /");
});
