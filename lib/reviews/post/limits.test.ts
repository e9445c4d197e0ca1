import { beforeEach, expect, test } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { dryRunPolicy } from "@/lib/reviews/queries/dry-run";
import { agentClient, withApi } from "@/test/api";
import { call, callText, ok } from "@/test/client";

const world = withApi();
let agent;

const policyOf = (limits, { name = "small refunds", after = [] } = {}) =>
  JSON.stringify({
    rules: [{ name, when: { tool: "refund" }, effect: "allow", queue: "default", limits }, ...after],
  });
const limit = (...given) => applyPolicy(COMMAND_LINE, policyOf(...given));
const refund = (amount, order = "A-17", rest = {}) => agent.create(call("refund", { amount, order }, rest));

async function statuses(amounts) {
  const seen = [];
  for (const amount of amounts) seen.push((await refund(...[amount].flat())).status);
  return seen.join(" ");
}

beforeEach(async () => {
  agent = await agentClient();
});

test("a sum stops at its maximum, and the review says which limit it is and what used it", async () => {
  await limit([{ sum: "args.amount", max: 250, per: "24h" }]);
  const [first, second, third] = [await refund(100), await refund(100), await refund(100)];
  expect([first.status, second.status, third.status]).toEqual(["decided", "decided", "pending"]);
  const reason = `its limit of 250 for the sum of args.amount in 24h would be passed: this call adds 100 to the 200 of #${second.number}, #${first.number}`;
  expect((await world.operator.read(third)).policy.limits).toEqual([{ rule: "small refunds", reason }]);
  expect((await world.history(third))[0].data.limits).toEqual([{ rule: "small refunds", reason }]);
  // As a word, since an id, a checksum or a time may hold the digits by chance.
  expect(JSON.stringify(await agent.read(third))).not.toMatch(/\b250\b/);

  const inBulk = await world.operator.send("POST", "/decisions", {
    type: "approve",
    reviews: [{ id: third.id, version: 1 }],
  });
  expect(inBulk.text).toContain("past a limit");
  ok(await world.operator.decide(third, "approve"));
  expect(await statuses([50, 0.01])).toBe("decided pending");
});

test("sums are exact decimals", async () => {
  await limit([{ sum: "args.amount", max: 0.3, per: "1h" }]);
  expect(await statuses([0.1, "0.10", 0.1])).toBe("decided decided decided");
  expect((await agent.create(callText("refund", '{"amount":1e-25}'))).status).toBe("pending");
});

test.each([[-5], ["-5"], ["five"], [null], [true], [[5]], [{ value: 5 }], [undefined], ["1,000"], ["1e999"], [""]])(
  "an amount of %j goes to a person and frees nothing",
  async (amount) => {
    await limit([{ sum: "args.amount", max: 10, per: "1h" }], { after: [{ name: "any", effect: "allow" }] });
    expect((await refund(10)).decision.by.name).toBe("small refunds");
    expect((await refund(amount)).status).toBe("pending");
    expect((await refund(1)).decision.by.name).toBe("any");
  },
);

test("a count by an argument takes its spellings for one, and each agent has its own", async () => {
  await limit([{ max: 1, per: "1h", by: "args.order" }]);
  const orders = ["A-17", " a-17", "A-18", 7, "07.0", "+7", null];
  expect(await statuses(orders.map((order) => [1, order]))).toBe(
    "decided pending decided decided pending pending pending",
  );
  agent = await agentClient();
  expect(await statuses([1])).toBe("decided");
});

test("a call that one limit refuses takes nothing of another", async () => {
  await limit([
    { max: 2, per: "1h" },
    { sum: "args.amount", max: 10, per: "1h" },
  ]);
  expect(await statuses([50, 50, 5, 5, 0])).toBe("pending pending decided decided pending");
});

test("the window slides", async () => {
  await limit([{ max: 2, per: "1h" }]);
  const first = await refund(1);
  expect(await statuses([1, 1])).toBe("decided pending");
  await runtime().db.$client`update charges set at = at - interval '61 minutes' where review_number = ${first.number}`;
  expect(await statuses([1, 1])).toBe("decided pending");
});

test("a replay counts once, and a check counts not at all", async () => {
  await limit([{ max: 2, per: "1h" }]);
  const body = call("refund", { amount: 1 });
  const replies = await Promise.all([1, 2, 3, 4].map(() => agent.post(body, { "idempotency-key": "same" })));
  expect(new Set(replies.map(({ json }) => json.id)).size).toBe(1);
  ok(await agent.send("POST", "/reviews?dry_run=true", body));
  expect(await statuses([1, 1])).toBe("decided pending");
});

test("concurrent posts get exactly the room that there is", async () => {
  await limit([{ sum: "args.amount", max: 500, per: "24h" }]);
  const reviews = await Promise.all(Array.from({ length: 12 }, () => refund(100)));
  expect(reviews.filter(({ status }) => status === "decided")).toHaveLength(5);
});

test("a new session, a new version, a new name or another window resets nothing", async () => {
  await limit([{ max: 1, per: "1h" }]);
  expect(await statuses([1])).toBe("decided");
  expect((await refund(1, "A-17", { session_id: "new" })).status).toBe("pending");
  await limit([{ max: 1, per: "2h" }], { name: "renamed" });
  expect(await statuses([1])).toBe("pending");
  await limit([{ max: 2, per: "2h" }], { name: "renamed" });
  expect(await statuses([1, 1])).toBe("decided pending");
});

test("past its limit a rule stands aside, so a later rule decides", async () => {
  await limit([{ max: 1, per: "1h" }], { after: [{ name: "no more", when: { tool: "refund" }, effect: "deny" }] });
  expect(await statuses([1, 1])).toBe("decided rejected");
});

test("a dry run counts the past calls against a new limit", async () => {
  await applyPolicy(COMMAND_LINE, "rules: []");
  for (let count = 0; count < 5; count++) await agent.create(call("transfer", { amount: 40 }));
  const rule = {
    name: "small",
    when: { tool: "transfer" },
    effect: "allow",
    limits: { sum: "args.amount", max: 100, per: "1d" },
  };
  const { rules } = await dryRunPolicy(COMMAND_LINE, JSON.stringify({ rules: [rule] }));
  expect(rules).toEqual([{ name: "small", caught: 2, failed: 0, limited: 3 }]);
});
