import { beforeAll, expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { age, withApi } from "@/test/api";
import { call, ok } from "@/test/client";

const t = withApi();

beforeAll(() =>
  applyPolicy(
    COMMAND_LINE,
    `queues: [{ name: desk, members: [${t.operator.email}] }]
rules:
  - { name: small, when: { tool: pay, condition: args.amount <= 10 }, effect: allow, valid_for: 1h }
  - { name: large, when: { tool: pay, condition: args.amount > 1000 }, effect: review, queue: managers }
  - { name: other, when: { tool: pay }, effect: review, queue: desk }`,
  ),
);

const pay = (amount) => t.agent.create(call("pay", { amount }));
const lastRow = async (review, action) => (await t.history(review)).findLast((row) => row.action === action);

test("the audit names the queue that a stale allowed call moves to", async () => {
  const review = await pay(5);
  await age(review, "2 hours");
  await t.agent.resume(review);
  expect((await lastRow(review, "review.reopened")).data.moved_to).toBe("desk");
});

test("it names the queue that a revoked allowed call moves to, and none for a call that stays", async () => {
  const review = await pay(5);
  const reopened = ok(await t.manager.act(review, "revoke"));
  expect((await lastRow(review, "review.revoked")).data.moved_to).toBe("desk");
  ok(await t.manager.decide(reopened, "approve"));
  ok(await t.manager.act(review, "revoke"));
  expect((await lastRow(review, "review.revoked")).data).not.toHaveProperty("moved_to");
});

test("it names the queue that an undone edit returns to", async () => {
  const review = await pay(500);
  expect(ok(await t.operator.edit(review, '{"amount":5000}')).queue).toBe("managers");
  ok(await t.manager.act(review, "revoke"));
  expect((await lastRow(review, "review.revoked")).data.moved_to).toBe("desk");
});
