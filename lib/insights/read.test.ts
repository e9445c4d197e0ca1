import { beforeAll, expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { sweep } from "@/lib/reviews/deadlines/sweep";
import { age, agentClient, withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { backdate, finish, listed, times } from "@/test/insights";
import { clarification, snapshot } from "@/test/payloads";
import { startsOf } from "./edges";
import { readInsights } from "./read";

const t = withApi();

const [MINUTE, DAY] = [60_000, 86_400_000];
// Its midnight is hours away, so the day cannot change under the test.
const zone = Math.abs(new Date().getUTCHours() - 15) < 3 ? "Etc/GMT+3" : "Etc/GMT-9";
const days = startsOf("7d", zone, new Date()).map(Number);
const ODD_TOOL = "we\u0000ird, 100%";

const read = (query) => readInsights(t.auditor.actor, { period: "7d", zone, ...query });

beforeAll(async () => {
  async function decided(agent, tool, user, type, at, minutes, outcome) {
    const review = await agent.create(call(tool, { n: 1 }));
    ok(await (type === "edit" ? user.edit(review, '{"n":2}') : user.decide(review, type)));
    if (outcome) await finish(agent, review, outcome);
    await backdate(review, at, minutes);
  }
  async function late(payload, at, minutes) {
    const review = await t.agent.create(payload);
    await age(review, "73 hours");
    await sweep();
    await backdate(review, at, minutes);
  }
  await decided(t.agent, "refund", t.operator, "approve", days[0] - 40 * DAY, 1);
  await decided(t.agent, "refund", t.operator, "approve", days[0] - 1, 36 * 60);
  await decided(t.agent, "refund", t.operator, "approve", days[0], 1, "succeeded");
  await decided(t.agent, "refund", t.operator, "approve", days[1] - 1, 2, "failed");
  await decided(t.agent, "refund", t.operator, "edit", days[1], 3, "succeeded");
  await decided(t.agent, "refund", t.manager, "reject", days[1] + MINUTE, 4);
  await decided(t.other, ODD_TOOL, t.manager, "approve", days[2], 100);
  await backdate(await t.other.create(snapshot()), days[2]);
  await late(call("refund", {}), days[3], 25 * 60);
  await late(call("refund", {}, { on_timeout: "escalate" }), days[3]);
  const alternatives = { decision_options: [{ id: "wait", label: "Wait" }], default_option: "wait" };
  await late(clarification({ ...alternatives, on_timeout: "default" }), days[4], 60);

  const withdrawn = await t.other.create(call("refund", {}));
  ok(await t.other.act(withdrawn, "withdraw"));
  await backdate(withdrawn, days[5]);

  // Nobody is in this queue, so its review goes up at once, with no deadline missed.
  const rule = "{ name: lonely, when: { tool: lonely }, effect: review, queue: empty, approvals: 2 }";
  await applyPolicy(COMMAND_LINE, `queues: [{ name: empty, members: [] }]\nrules: [${rule}]`);
  expect((await t.other.create(call("lonely", {}))).queue).toBe("managers");
});

test("a known history gives known figures", async () => {
  const { total, steps, groups } = await read();
  expect(total).toMatchObject({
    ...{ reviews: 11, backlog: 2, person: 5, policy: 1, timeout: 1, nobody: 4 },
    ...{ approve: 3, edit: 1, reject: 1, answer: 0, requeue: 0, median_ms: 3 * MINUTE, p90_ms: 100 * MINUTE },
    ...{ expired: 1, escalated: 1, defaulted: 1, succeeded: 2, failed: 1, unknown: 0 },
  });
  expect(steps.map(({ reviews }) => reviews)).toEqual([2, 2, 2, 2, 1, 1, 1]);
  expect(steps.map(({ backlog }) => backlog)).toEqual([2, 0, 0, 2, 1, 2, 2]);
  expect(steps.map(({ median_ms }) => median_ms && median_ms / MINUTE)).toEqual([1, 3, 100, null, null, null, null]);
  expect(groups).toMatchObject({
    tool: {
      count: 2,
      items: [
        { name: "refund", decisions: 4, approve: 2, edit: 1, reject: 1 },
        { name: ODD_TOOL, decisions: 1 },
      ],
    },
    agent: { items: [{ name: t.agent.name, decisions: 4 }, { name: t.other.name }] },
    operator: {
      items: [
        { name: t.operator.email, approve: 2, edit: 1, median_ms: 2 * MINUTE },
        { name: t.manager.email, approve: 1, reject: 1 },
      ],
    },
  });
  expect((await read({ period: "90d" })).total.reviews).toBe(13);
  expect((await read({ period: "24h" })).steps).toHaveLength(24);
});

test.each(["all agents", "one agent"])("each figure of %s is the length of its list", async (whose) => {
  const agent = whose === "one agent" ? t.other.name : undefined;
  const { total, steps, groups } = await read({ agent });
  const count = async (filters) => (await listed(t.auditor, { agent, ...filters })).length;
  const FILTERS = {
    reviews: {},
    ...Object.fromEntries(["person", "policy", "timeout", "nobody"].map((by) => [by, { decided_by: by }])),
    ...Object.fromEntries(["approve", "answer"].map((type) => [type, { decision: type, decided_by: "person" }])),
    ...Object.fromEntries(["expired", "escalated", "defaulted"].map((missed) => [missed, { missed }])),
    failed: { outcome: "failed" },
  };
  for (const tally of [total, ...steps]) {
    const { from, until } = tally;
    expect(await count({ open_at: until })).toBe(tally.backlog);
    for (const [figure, filters] of Object.entries(FILTERS))
      expect(await count({ from, until, ...filters }), figure).toBe(tally[figure]);
  }
  for (const { name, decisions } of groups.tool.items)
    expect(await count({ from: total.from, tool: name, decided_by: "person" })).toBe(decisions);
});

test("an agent with no reviews has zeros and no times", async () => {
  const { total, steps, groups } = await read({ agent: (await agentClient()).name });
  for (const tally of [total, ...steps]) expect(tally).toMatchObject({ reviews: 0, backlog: 0, median_ms: null });
  expect(groups.tool).toEqual({ items: [], count: 0 });
});

test("operators and agents are refused, and so is a bad period or zone", async () => {
  for (const { actor } of [t.operator, t.agent])
    await expect(readInsights(actor, {})).rejects.toMatchObject({ code: "forbidden" });
  await expect(read({ period: "1y", zone: "Mars/Olympus" })).rejects.toMatchObject({
    details: { errors: [{ pointer: "/period" }, { pointer: "/zone" }] },
  });
});

test("each grouping gives its hundred largest groups, and counts them all", async () => {
  const agent = await agentClient();
  const approved = async (tool) => ok(await t.operator.decide(await agent.create(call(tool, {})), "approve"));
  await times(103, (index) => approved(`tool ${Math.min(index, 101) + 100}`));
  const { groups } = await read({ agent: agent.name });
  const names = groups.tool.items.map(({ name }) => name);
  expect([groups.tool.count, names.length, names[0], names[1], names[99]]).toEqual([
    102,
    100,
    "tool 201",
    "tool 100",
    "tool 198",
  ]);
  expect([groups.agent, groups.operator]).toMatchObject(Array(2).fill({ count: 1, items: [{ decisions: 103 }] }));
});
