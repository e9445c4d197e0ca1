import { expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { reviewAsTest } from "./as-test";

const world = withApi();
const ALLOW = { name: "all refunds", when: { tool: "refund" }, effect: "allow" };
const apply = (rules, tests) => applyPolicy(COMMAND_LINE, JSON.stringify({ rules, tests }));

test("a rejected call becomes a test, without its secrets, that keeps a rule from allowing it", async () => {
  const review = await world.agent.create(call("refund", { amount: 900, password: "hunter2hunter2" }));
  ok(await world.operator.decide(review, "reject"));
  const made = await reviewAsTest(COMMAND_LINE, review.id);
  expect(made).toMatchObject({
    call: { agent: world.agent.name, tool: "refund", args: { amount: 900 } },
    expect: { effect: "review" },
  });
  expect(JSON.stringify(made)).not.toContain("hunter2");
  await apply([], [made]);
  await expect(apply([ALLOW], [made])).rejects.toThrow(/expects the effect "review", and gets "allow"/);
  await expect(reviewAsTest(world.manager.actor, review.id)).rejects.toMatchObject({ code: "forbidden" });
});
