import { beforeAll, describe, expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { lookUp, user } from "@/test/conversation";
import { unique } from "@/test/server";
import { readBody } from "./queries/read-body";
import { readState } from "./queries/read-state";
import { readSurroundings } from "./queries/read-surroundings";

const t = withApi();
const body = (review) => readBody(t.operator.actor, review.id);
const policyWith = (guidance) =>
  applyPolicy(
    COMMAND_LINE,
    JSON.stringify({
      queues: [{ name: "legal", members: [] }],
      rules: [
        { name: "hidden", when: { tool: "sue" }, effect: "review", queue: "legal" },
        { name: "large", when: { tool: "refund", condition: "args.amount > 100" }, effect: "review", guidance },
        { name: "rest", when: { tool: "refund" }, effect: "review", guidance: "Be kind." },
      ],
    }),
  );
beforeAll(() => policyWith(["Ask why.", "Check the card."]));

test("guidance is that of each rule which might apply, as it was when the review was routed", async () => {
  const [large, unclear] = [
    await t.agent.create(call("refund", { amount: 500 })),
    await t.agent.create(call("refund", {})),
  ];
  await policyWith("New words.");
  const checklist = { rule: "large", text: "- Ask why.\n- Check the card." };
  expect((await body(large)).guidance).toEqual([checklist]);
  expect((await body(unclear)).guidance).toEqual([checklist, { rule: "rest", text: "Be kind." }]);
  expect(JSON.stringify(large)).not.toContain("Ask why");
  expect((await body(await t.agent.create(call("other", {})))).guidance).toEqual([]);
});

test("evidence holds no secret, and follows an edit", async () => {
  const record = { account_id: "acct_1", plan: "basic", seats: 3, api_key: "sample-key-value-1" };
  const messages = [user("Move us to pro."), ...lookUp("get_account", { account_id: "acct_1" }, record)];
  const review = await t.agent.create(
    call("update", { account_id: "acct_1", plan: "pro", password: "sample-word-2" }, { messages }),
  );
  const { evidence } = await body(review);
  expect(evidence.record.changes).toEqual([{ name: "plan", before: "basic", after: "pro" }]);
  expect(JSON.stringify(evidence)).not.toMatch(/sample-key-value|sample-word/);
  ok(await t.operator.decide(review, "edit", { arguments: { account_id: "acct_1", plan: "gold" } }));
  expect((await body(review)).evidence.origins).toMatchObject([
    { pointer: "/account_id" },
    { pointer: "/plan", source: null },
  ]);
});

describe("a preview", () => {
  const preview = {
    title: "Refund 80 EUR",
    facts: [{ label: "Paid", value: 120 }],
    changes: [{ label: "API key", before: "sample-old-value", after: "sample-new-value" }],
  };
  const post = () => t.agent.create(call("pay", { amount: 80 }, { preview }));
  const seen = async (review) => (await t.history(review)).at(-1).data.preview;
  const text = "Refund 80 EUR\nPaid: 120\nAPI key: ••••••••#1 → ••••••••#1";

  test("is in the audit as it was seen, masked, and as out of date after an edit", async () => {
    const [approved, edited] = [await post(), await post()];
    ok(await t.operator.decide(approved, "approve"));
    ok(await t.operator.decide(edited, "edit", { arguments: { amount: 8 } }));
    expect([await seen(approved), await seen(edited)]).toEqual([
      { text, outdated: false },
      { text, outdated: true },
    ]);
  });

  test("is not said to have been seen in a list", async () => {
    const review = await post();
    ok(await t.operator.send("POST", "/decisions", { type: "reject", reviews: [{ id: review.id, version: 1 }] }));
    expect(await seen(review)).toBeUndefined();
  });

  test.each([7, { facts: 7 }, { links: [{ url: {} }] }])("%j still reaches a person, with a warning", async (bad) => {
    const review = await t.agent.create(call("pay", {}, { preview: bad }));
    expect(review).toMatchObject({ status: "pending", warnings: [{ pointer: expect.stringMatching(/^\/preview/) }] });
    ok(await t.operator.decide(review, "approve"));
  });
});

describe("the run", () => {
  const repeats = async (review) => (await readState(t.operator.actor, review.id)).repeats;

  test("lists what came before, as far as the reader may see it", async () => {
    const session_id = unique("run");
    const first = await t.agent.create(call("pay", {}, { session_id }));
    await t.agent.create(call("sue", {}, { session_id }));
    await t.other.create(call("pay", {}, { session_id }));
    const last = await t.agent.create(call("mail", {}, { session_id }));
    expect((await readSurroundings(t.operator.actor, last.id)).earlier).toMatchObject({
      total: 1,
      latest: [{ id: first.id }],
    });
    expect((await readSurroundings(t.manager.actor, last.id)).earlier.total).toBe(2);
  });

  test("tells that a call repeats one that ran, by what really ran", async () => {
    const session_id = unique("run");
    const pay = (args, rest) => t.agent.create(call("pay", args, { session_id, ...rest }));
    const [ran, edited, answered] = [await pay({ to: "a", sum: 1 }), await pay({ sum: 2 }), await pay({ sum: 4 })];
    ok(await t.operator.decide(ran, "approve"));
    ok(await t.agent.resume(ran));
    ok(await t.operator.decide(edited, "edit", { arguments: { sum: 3 } }));
    ok(await t.operator.decide(answered, "answer", { answer: "No need." }));
    expect(await repeats(await pay({ sum: 1, to: "a" }))).toMatchObject({ id: ran.id, status: "resumed" });
    expect(await repeats(await pay({ sum: 3 }))).toMatchObject({ id: edited.id });
    for (const other of [
      await pay({ sum: 2 }),
      await pay({ sum: 4 }),
      await pay({ sum: 3 }, { session_id: "other" }),
    ]) {
      expect(await repeats(other)).toBeNull();
    }
  });
});
