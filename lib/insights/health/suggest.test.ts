import { beforeAll, expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { agentClient, withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { finish, listed, times } from "@/test/insights";
import { suggestRules } from "./suggest";
import { setThresholds } from "./thresholds";

const t = withApi();
beforeAll(() => setThresholds(COMMAND_LINE, { minimum_sample: 3 }));

async function approved(agent, tool, rest) {
  const review = await agent.create(call(tool, { n: 1 }, rest));
  ok(await t.operator.decide(review, "approve", { confirm: true }));
  return review;
}

async function trusted(tool = "look_up") {
  const agent = await agentClient();
  await times(3, () => approved(agent, tool));
  return agent;
}

const suggested = (agent) => suggestRules(t.manager.actor, { agent: agent.name });

test("enough plain approvals suggest a rule that works, and then no longer", async () => {
  const agent = await trusted();
  await times(2, () => approved(agent, "seldom"));
  const [suggestion, ...others] = await suggested(agent);
  expect(others).toEqual([]);
  expect(suggestion).toMatchObject({ approvals: 3, rule: { when: { agent: agent.name, tool: "look_up" } } });
  expect(await listed(t.manager, suggestion.filters)).toHaveLength(3);

  await applyPolicy(COMMAND_LINE, JSON.stringify({ rules: [suggestion.rule] }));
  expect((await agent.create(call("look_up", {}))).status).toBe("decided");
  expect(await suggested(agent)).toEqual([]);
});

test("a suggestion stays while an earlier rule catches its calls", async () => {
  const agent = await trusted();
  const [{ rule }] = await suggested(agent);
  const catcher = (when) => ({ name: "catcher", when, effect: "review" });
  const under = async (...rules) => {
    await applyPolicy(COMMAND_LINE, JSON.stringify({ rules }));
    return (await suggested(agent)).length;
  };
  expect(await under(catcher({}), rule)).toBe(1);
  expect(await under(catcher({ tool: "look_up", condition: "args.n < 5" }), rule)).toBe(1);
  expect(await under(catcher({ tool: "look_up", condition: "args.n > 5" }), rule)).toBe(0);
  expect(await under({ ...rule, when: { ...rule.when, condition: "args.n < 5" } })).toBe(0);
});

test.each(
  Object.entries({
    "an edit": async (agent) => ok(await t.operator.edit(await agent.create(call("look_up", {})), '{"n":2}')),
    "a rejection": async (agent) => ok(await t.operator.decide(await agent.create(call("look_up", {})), "reject")),
    "a revoked approval": async (agent) => ok(await t.operator.act(await approved(agent, "look_up"), "revoke")),
    "a failure": async (agent) => finish(agent, await approved(agent, "look_up"), "failed"),
    "a call of high risk": (agent) => approved(agent, "look_up", { risk_level: "high" }),
    "a high risk in the registry": (agent) =>
      agent.send("PUT", "/tools", { tools: [{ name: "look_up", risk: "high" }] }),
  }),
)("%s rules a tool out", async (_, spoil) => {
  const agent = await trusted();
  await spoil(agent);
  expect(await suggested(agent)).toEqual([]);
});

test("a name that a rule would read as a wildcard is never suggested", async () => {
  expect(await suggested(await trusted("*"))).toEqual([]);
});

test("an operator is refused", () =>
  expect(suggestRules(t.operator.actor, {})).rejects.toMatchObject({ code: "forbidden" }));
