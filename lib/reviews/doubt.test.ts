import { randomUUID } from "node:crypto";
import { beforeAll, describe, expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/access/actors";
import { applyPolicy } from "@/lib/policy/apply";
import { agentClient, userClient, withApi } from "@/test/api";
import { call, ok, refusal } from "@/test/client";
import { toolFailure } from "@/test/payloads";

const t = withApi();
let [support, finance, registered] = [];

const on = (tool, condition) => ({ tool, condition });
const object = (properties, rest) => ({ type: "object", properties, ...rest });
const posting = (tool, args, input_schema) => ({ pending_action: { tool, arguments: args, input_schema } });

beforeAll(async () => {
  [support, finance, registered] = [await userClient("operator"), await userClient("operator"), await agentClient()];
  const queues = [
    { name: "support", members: [support.email] },
    { name: "finance", members: [finance.email] },
  ];
  const rules = [
    { name: "frozen", when: on("move", "args.account == 42"), effect: "deny" },
    { name: "moves", when: on("move"), effect: "allow" },
    { name: "small payouts", when: on("payout", "args.amount <= 100"), effect: "review", queue: "support" },
    { name: "payouts", when: on("payout"), effect: "review", queue: "finance" },
    { name: "scratch", when: on("drop", 'args.table == "scratch"'), effect: "allow" },
    { name: "no drops", when: on("drop"), effect: "deny" },
    { name: "too much", when: on("refund", "args.amount >= 50000"), effect: "deny" },
    { name: "pressing", when: { tool: "wipe", priority: ["critical", "high"] }, effect: "review", approvals: 2 },
    { name: "recursive", when: on("rm", "has(args.recursive) && args.recursive"), effect: "deny" },
    { name: "removals", when: on("rm"), effect: "allow" },
    { name: "rehearsals", when: on("write", "args.dry_run"), effect: "allow" },
    { name: "unbounded", when: on("delete", "!has(args.where)"), effect: "deny" },
    { name: "reads", when: on("read"), effect: "allow" },
  ];
  await applyPolicy(COMMAND_LINE, JSON.stringify({ queues, rules }));
  const tools = [
    { name: "wipe", risk: "critical" },
    { name: "rm", input_schema: object({ path: { type: "string" }, recursive: { type: "boolean", default: true } }) },
    { name: "write", input_schema: object({ path: { type: "string" }, dryRun: { type: "boolean" } }) },
    { name: "delete", input_schema: object({ where: { type: ["string", "null"], default: null } }) },
  ];
  ok(await registered.send("PUT", "/tools", { tools }));
});

describe("a condition that fails", () => {
  test("lets no later rule allow the call, and is named to the person who decides", async () => {
    const { policy, status } = await t.operator.read(await t.agent.create(call("move", { account: "42" })));
    expect([status, policy.unchecked]).toEqual(["pending", ["frozen"]]);
    expect(policy.reason).toContain('deny rule "frozen" could not be evaluated (it compares text with a number)');
  });

  test("sends the call to the managers where the rules disagree on its queue", async () => {
    const queueOf = async (amount) => (await t.agent.create(call("payout", { amount }))).queue;
    expect([await queueOf(90), await queueOf(90000), await queueOf("90000")]).toEqual([
      "support",
      "finance",
      "managers",
    ]);
  });

  test("does not get the call past a later deny rule", async () => {
    const review = await t.agent.create(call("drop", { name: "customers" }));
    expect([review.status, review.decision.by.name]).toEqual(["rejected", "no drops"]);
  });

  test.each([{ amount: "50000" }, { amount: null }, { Amount: 50000 }])(
    "refuses an edit to %j under a deny rule",
    async (args) => {
      const reply = await t.operator.decide(await t.agent.create(call("refund", { amount: 5 })), "edit", {
        arguments: args,
      });
      expect(refusal(reply)).toBe("422 denied_by_policy");
      expect(reply.json.detail).toContain('"too much" cannot judge');
    },
  );

  test("moves an edited call to the managers, although its first rule is the same", async () => {
    const review = await t.agent.create(call("payout", { amount: 90 }));
    const edited = ok(await support.decide(review, "edit", { arguments: { amount: "90000" } }));
    expect(edited).toMatchObject({ status: "pending", queue: "managers", policy: { unchecked: ["small payouts"] } });
  });

  test("is no longer named once an edit has mended the argument", async () => {
    const review = await t.agent.create(call("refund", { amount: "5" }));
    const edited = ok(await t.operator.decide(review, "edit", { arguments: { amount: 5 } }));
    expect([edited.status, edited.policy.unchecked]).toEqual(["decided", undefined]);
  });
});

describe("what the agent says", () => {
  test.each([{ severity: "low" }, { urgency: "low", risk_level: "low" }])(
    "%j gets no tool past its rule",
    async (said) => {
      expect((await registered.create(call("wipe", {}, said))).approvals.needed).toBe(2);
    },
  );

  test("picks no queue, except for a clarification", async () => {
    const said = { approval_authority: "support" };
    expect((await t.agent.create(call("other", {}, said))).queue).toBe("default");
    expect((await t.agent.create({ ...toolFailure(), ...said })).queue).toBe("default");
  });
});

describe("the arguments that take effect", () => {
  test("include the schema's defaults, though the call is released as it was sent", async () => {
    expect((await registered.create(call("rm", { path: "/srv" }))).status).toBe("rejected");
    expect((await registered.create(call("rm", { path: "/srv", recursive: false }))).status).toBe("decided");
    const schema = object({ recursive: { default: true } });
    expect((await t.agent.create(posting("rm", {}, schema))).status).toBe("rejected");
    const allowed = await t.agent.create(posting("read", {}, schema));
    expect(ok(await t.agent.resume(allowed)).tool_call.arguments).toEqual({});
  });

  test("are not loosened by a default of null, or by a default that the agent posts", async () => {
    expect((await registered.create(call("delete", {}))).status).toBe("rejected");
    expect((await t.agent.create(posting("write", {}, object({ dry_run: { default: true } })))).status).toBe("pending");
  });

  test("leave out one that the schema does not list, so no rule allows the call", async () => {
    const review = await t.operator.read(await registered.create(call("write", { path: "a", dry_run: true })));
    expect([review.status, review.policy.reason]).toEqual(["pending", expect.stringContaining("does not list")]);
    const open = object({ path: { type: "string" } }, { additionalProperties: true });
    expect((await t.agent.create(posting("write", { path: "a", dry_run: true }, open))).status).toBe("decided");
  });
});

describe.each([
  ["a dedupe key", () => ({ dedupe_key: randomUUID() })],
  ["a checkpoint id", () => ({ checkpoint_id: "1", session_id: randomUUID() })],
])("a replay under %s", (_, newKey) => {
  test.each([
    ["read", { risk_level: "critical" }],
    ["read", { requires_approval: true }],
    ["wipe", { severity: "critical" }],
    ["other", { requested_by: "someone@example.com" }],
  ])("of %s with %j does not inherit the looser review", async (tool, said) => {
    const key = newKey();
    const first = await t.agent.create(call(tool, {}, key));
    expect(refusal(await t.agent.post(call(tool, {}, { ...key, ...said })))).toBe("422 idempotency_mismatch");
    expect(ok(await t.agent.post(call(tool, {}, { ...key, reasoning: "In other words." }))).id).toBe(first.id);
  });

  test("that asks for less gets the stricter review", async () => {
    const key = newKey();
    const first = await t.agent.create(call("read", {}, { ...key, risk_level: "high", requested_by: "a@example.com" }));
    expect(ok(await t.agent.post(call("read", {}, key)))).toMatchObject({ id: first.id, status: "pending" });
  });
});

test("a replay from a halted session is refused, and one from another session is not", async () => {
  const [dedupe_key, halted] = [randomUUID(), randomUUID()];
  const first = await t.agent.create(call("read", {}, { dedupe_key, session_id: "first" }));
  await t.agent.create({ ...toolFailure(), task_id: undefined, session_id: halted });
  expect(refusal(await t.agent.post(call("read", {}, { dedupe_key, session_id: halted })))).toBe("409 task_halted");
  expect(ok(await t.agent.post(call("read", {}, { dedupe_key, session_id: "restarted" }))).id).toBe(first.id);
});
