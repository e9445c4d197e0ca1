import { expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { agentClient, withApi } from "@/test/api";
import { call, ok } from "@/test/client";

const t = withApi();

const tools = [
  { name: "reads", annotations: { readOnlyHint: true } },
  { name: "destroys", annotations: { destructiveHint: true } },
  { name: "both", annotations: { readOnlyHint: true, destructiveHint: true } },
  { name: "worse", risk: "critical", annotations: { destructiveHint: true } },
  { name: "risky_read", risk: "high", annotations: { readOnlyHint: true } },
  { name: "odd", annotations: { readOnlyHint: "false", destructiveHint: null } },
  { name: "silent", annotations: "none" },
];

async function routesUnder(rules, fields) {
  await applyPolicy(COMMAND_LINE, JSON.stringify({ rules }));
  const agent = await agentClient();
  // What was read can be put back without losing the hint.
  ok(await agent.send("PUT", "/tools", ok(await agent.send("PUT", "/tools", { tools }))));
  const reviews = await Promise.all(tools.map(({ name }) => agent.create(call(name, {}, fields))));
  return Object.fromEntries(reviews.map(({ tool_call, status, risk }) => [tool_call.name, `${status} ${risk}`]));
}

const WITHOUT_RULES = {
  reads: "pending medium",
  destroys: "pending high",
  both: "pending high",
  worse: "pending critical",
  risky_read: "pending high",
  odd: "pending medium",
  silent: "pending medium",
};

test("destructiveHint raises the risk, and readOnlyHint lowers nothing by itself", async () => {
  expect(await routesUnder([])).toEqual(WITHOUT_RULES);
});

test("a rule can allow the tools that are registered as read-only, and a payload cannot claim to be one", async () => {
  const rules = [{ name: "reads", when: { condition: "read_only_hint" }, effect: "allow" }];
  const claims = { read_only_hint: true, annotations: { readOnlyHint: true } };
  expect(await routesUnder(rules, claims)).toEqual({ ...WITHOUT_RULES, reads: "decided medium" });
});

test("a change of the hint is stored, shown and audited", async () => {
  const agent = await agentClient();
  ok(await agent.send("PUT", "/tools", { tools: [{ name: "look" }] }));
  ok(await agent.send("POST", "/tools", { tools: [{ name: "look", annotations: { readOnlyHint: true } }] }));
  const review = await agent.create(call("look", {}));
  expect(ok(await t.manager.get(`/reviews/${review.id}/inspection`)).inspection.read_only_hint).toBe(true);
  const [latest] = ok(await t.manager.get("/audit?action=tools.registered")).items;
  expect(latest.data.changed).toEqual([{ tool: "look", field: "read_only_hint", was: "false", now: "true" }]);
});
