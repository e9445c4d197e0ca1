import { beforeEach, describe, expect, test } from "vitest";
import { changeUser } from "@/lib/accounts/change-user";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { readAttention } from "@/lib/insights/attention";
import { applyPolicy } from "@/lib/policy/apply";
import { coveredCalls } from "@/lib/reviews/bulk/covered";
import { agentClient, userClient, withApi } from "@/test/api";
import { call, ok, refusal } from "@/test/client";
import { toolFailure } from "@/test/payloads";

const world = withApi();
let agent;
let giver;

const RULES = [
  { name: "never", when: { tool: "run", condition: 'args.path == "/etc"' }, effect: "deny" },
  { name: "careful", when: { tool: "run", condition: 'args.path == "prod"' }, effect: "review" },
  { name: "two", when: { tool: "run", condition: 'args.path == "money"' }, effect: "review", approvals: 2 },
  { name: "runs", when: { tool: ["run", "walk"] }, effect: "review", grants: { for: "1h", calls: 5 } },
];
const apply = (rules, queues = []) => applyPolicy(COMMAND_LINE, JSON.stringify({ queues, rules }));
const run = (args = {}, rest = {}) =>
  agent.create(call("run", { mode: "quick", path: "a", ...args }, { session_id: "s1", ...rest }));
const TERMS = { for: "30m", calls: 3, vary: ["/path"] };

async function grant(terms = {}, review = undefined) {
  const approved = ok(await giver.decide(review ?? (await run()), "approve", { grant: { ...TERMS, ...terms } }));
  return { ...approved.decision.granted, review: approved };
}
const revoke = (id, by = giver) => by.send("POST", `/grants/${id}/revoke`);
const listed = async (id) =>
  ok(await world.manager.get("/grants?status=all&limit=200")).items.find((each) => each.id === id);
const register = async (tool) => ok(await agent.send("PUT", "/tools", { tools: [{ name: "run", ...tool }] }));

beforeEach(async () => {
  [agent, giver] = [await agentClient(), await userClient("operator")];
  await apply(RULES);
});

test("a granted call is its own review, seen by operators, audited with the grant, and run once", async () => {
  const { id, review } = await grant();
  const passed = await run({ path: "b" });
  expect(passed.decision).toMatchObject({
    type: "approve",
    by: { type: "policy" },
    grant: { id, by: { name: giver.email } },
  });
  expect((await world.operator.read(passed)).queue).toBe("default");
  expect((await world.history(passed))[1].data.grant).toEqual({ id, by: giver.email });
  expect((await world.history(review))[1].data.granted).toMatchObject({ id, calls: 3, vary: ["/path"] });
  expect(ok(await agent.resume(passed))).toMatchObject({ action: "run", tool_call: { arguments: { path: "b" } } });
  expect(refusal(await agent.resume(passed))).toBe("409 already_resumed");
  expect(await listed(id)).toMatchObject({ status: "active", used: 1, calls: 3, session_id: "s1" });

  const { rules, grants, operators } = await readAttention(world.manager.actor, { agent: agent.name });
  expect(rules).toEqual([{ name: "runs", allowed: 0, granted: 1 }]);
  expect(grants).toMatchObject([{ id, used: 1 }]);
  expect(operators).toEqual([{ name: giver.email, decisions: 1, hours: 1, busiest: 1 }]);
});

test("it passes only the like of its call", async () => {
  await grant();
  const others = [
    await run({ mode: "full" }),
    await run({ force: true }),
    await run({}, { session_id: "s2" }),
    await run({}, { session_id: undefined }),
    await agent.create(call("walk", { mode: "quick", path: "a" }, { session_id: "s1" })),
    await world.other.create(call("run", { mode: "quick", path: "a" }, { session_id: "s1" })),
  ];
  expect(others.map(({ status }) => status)).toEqual(others.map(() => "pending"));
  expect((await agent.create(call("run", { path: "z", mode: "quick" }, { session_id: "s1" }))).status).toBe("decided");
});

test("it passes no deny rule, stricter rule, second approval, confirmation or halt", async () => {
  const { id } = await grant();
  expect((await run({ path: "/etc" })).status).toBe("rejected");
  expect((await run({ path: "prod" })).status).toBe("pending");
  expect((await run({ path: "money" })).status).toBe("pending");
  expect((await run({}, { risk_level: "high" })).status).toBe("pending");
  expect((await run({}, { requested_by: giver.email })).status).toBe("pending");
  await agent.create(toolFailure({ task_id: "t1", session_id: "s1", severity: "critical" }));
  expect(
    refusal(await agent.post(call("run", { mode: "quick", path: "a" }, { session_id: "s1", task_id: "t1" }))),
  ).toMatch(/halted/);
  expect((await listed(id)).used).toBe(0);
});

test("concurrent calls and replays use it up exactly", async () => {
  const { id } = await grant();
  const post = (key) =>
    agent.post(call("run", { mode: "quick", path: key }, { session_id: "s1" }), { "idempotency-key": key });
  const replies = await Promise.all([..."aabbccddee"].map(post));
  expect(new Set(replies.filter(({ json }) => json.status === "decided").map(({ json }) => json.id)).size).toBe(3);
  expect(await listed(id)).toMatchObject({ status: "used_up", used: 3 });
});

test("a repeated approval gives one grant", async () => {
  const review = await run();
  const [first, second] = [await grant({}, review), await grant({}, review)];
  expect(second.id).toBe(first.id);
  expect(ok(await giver.get("/grants")).items.filter((each) => each.agent === agent.name)).toHaveLength(1);
});

test.each([
  ["too long", {}, {}, { for: "2h" }, /at most 1h/],
  ["too many calls", {}, {}, { calls: 6 }, /at most 5/],
  ["no pointer", {}, {}, { vary: ["path"] }, /JSON pointer/],
  ["no session", {}, { session_id: undefined }, {}, /no session/],
  ["a rule without grants", { path: "prod" }, {}, {}, /no rule permits/],
  ["two approvals", { path: "money" }, {}, {}, /several approvals/],
  ["high risk", {}, { risk_level: "high" }, {}, /confirming/],
])("a grant is refused for %s, and nothing is approved", async (_name, args, rest, terms, cause) => {
  const review = await run(args, rest);
  const reply = await giver.decide(review, "approve", { confirm: true, grant: { ...TERMS, ...terms } });
  expect(reply.text).toMatch(cause);
  expect(await giver.read(review)).toMatchObject({ status: "pending", approvals: { by: [] } });
});

test("it passes the waiting calls that its giver names, if it covers them", async () => {
  const [first, named, unnamed, other] = [
    await run(),
    await run({ path: "b" }),
    await run({ path: "c" }),
    await run({ mode: "full" }),
  ];
  expect((await coveredCalls(giver.actor, first.id, { vary: ["/path"] })).map(({ id }) => id)).toEqual([
    named.id,
    unnamed.id,
  ]);
  expect(await coveredCalls(giver.actor, first.id, {})).toEqual([]);
  await grant({ include: [named.id, other.id] }, first);
  const now = await Promise.all([named, unnamed, other].map(async (review) => (await agent.read(review)).status));
  expect(now).toEqual(["decided", "pending", "pending"]);
  expect(ok(await agent.resume(named)).action).toBe("run");
});

describe("once it has ended, it passes nothing, and what it passed does not run", () => {
  const twice = async (field, ...values) => {
    for (const value of values) await changeUser(COMMAND_LINE, giver.email, { [field]: value });
  };
  test.each([
    ["revoked", ({ id }) => revoke(id, world.operator)],
    ["revoked", ({ review }) => giver.act(review, "revoke", { version: review.version })],
    ["expired", ({ id }) => runtime().db.$client`update grants set expires_at = now() where id = ${id}`],
    ["access_lost", () => twice("disabled", true, false)],
    ["access_lost", () => twice("role", "auditor", "operator")],
    ["tool_changed", () => register({ version: "2" })],
    ["rule_changed", () => apply([{ ...RULES[3], grants: undefined }]).then(() => apply(RULES))],
  ])("%s (%#)", async (status, end) => {
    await register({ version: "1" });
    const given = await grant();
    const passed = await run({ path: "b" });
    await end(given);
    expect((await listed(given.id)).status).toBe(status);
    expect((await run({ path: "c" })).status).toBe("pending");
    expect((await agent.resume(passed)).json.action).not.toBe("run");
    expect((await agent.read(passed)).status).toBe("pending");
  });
});

test("a call that brings another schema ends the grant", async () => {
  const { id } = await grant();
  const action = { tool: "run", arguments: { mode: "quick", path: "a" }, input_schema: { type: "object" } };
  expect((await agent.create({ session_id: "s1", pending_action: action })).status).toBe("pending");
  expect((await listed(id)).status).toBe("tool_changed");
});

test("only those who work in its queue see it or revoke it", async () => {
  await apply([{ ...RULES[3], queue: "dev" }], [{ name: "dev", members: [giver.email] }]);
  const { id } = await grant();
  expect(ok(await world.operator.get("/grants")).items.map((each) => each.id)).not.toContain(id);
  expect(refusal(await revoke(id, world.operator))).toBe("404 not_found");
  expect(refusal(await revoke(id, world.auditor))).toBe("403 forbidden");
  expect(refusal(await revoke(id, agent))).toBe("403 forbidden");
  expect(refusal(await agent.get("/grants"))).toBe("403 forbidden");
  expect(ok(await revoke(id)).status).toBe("revoked");
  expect(ok(await revoke(id)).status).toBe("revoked");
});

test("it ends for good when its giver leaves its queue", async () => {
  const withMember = (email) => apply([{ ...RULES[3], queue: "dev" }], [{ name: "dev", members: [email] }]);
  await withMember(giver.email);
  const { id } = await grant();
  await withMember(world.operator.email);
  await withMember(giver.email);
  expect((await listed(id)).status).toBe("access_lost");
  expect((await run()).status).toBe("pending");
});

test("it does not pass a call that a person has rejected in this run, unless it was given with that call afterwards", async () => {
  for (const path of ["a", "b"]) ok(await giver.decide(await run({ path }), "reject"));
  const [first, waiting] = [await run({ path: "a" }), await run({ path: "b" })];
  expect(await coveredCalls(giver.actor, first.id, { vary: ["/path"] })).toEqual([]);
  await grant({ calls: 5, include: [waiting.id] }, first);
  expect([await agent.read(waiting), await run({ path: "b" })].map(({ status }) => status)).toEqual([
    "pending",
    "pending",
  ]);

  const again = await run({ path: "a" });
  expect(again.status).toBe("decided");
  ok(await giver.decide(ok(await giver.act(again, "revoke")), "reject"));
  expect((await run({ path: "a" })).status).toBe("pending");
});

test("a replay from another session does not inherit it", async () => {
  await grant();
  const post = (session_id) =>
    agent.post(call("run", { mode: "quick", path: "b" }, { session_id }), { "idempotency-key": "one" });
  expect([(await post("s1")).status, (await post("s1")).status]).toEqual([201, 200]);
  expect(refusal(await post("s2"))).toBe("422 idempotency_mismatch");
});
