import { randomUUID } from "node:crypto";
import { beforeAll, describe, expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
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
    { name: "look-ups", when: on("look"), effect: "allow", queue: "support" },
    { name: "forced", when: on("push", "has(args.force) && args.force"), effect: "deny" },
    { name: "pushes", when: on("push"), effect: "allow" },
    { name: "pairs", when: on("wire"), effect: "review", approvals: 2 },
    {
      name: "by day",
      when: on("ship"),
      effect: "review",
      deadline: "4h",
      on_timeout: "escalate",
      escalate_to: "support",
    },
    { name: "if absent", when: on("sign"), effect: "review", escalate_to: "support" },
  ];
  await applyPolicy(COMMAND_LINE, JSON.stringify({ queues, rules }));
  const tools = [
    { name: "wipe", risk: "critical" },
    { name: "push", input_schema: object({ force: { type: ["boolean", "null"], default: null } }) },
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

  test("lowers the priority of an ordinary call, and not that of a weighty one below medium", async () => {
    const priorityOf = async (agent, tool) =>
      (await agent.create(call(tool, {}, { risk_level: "low", severity: "low" }))).priority;
    expect(await priorityOf(t.agent, "other")).toBe("low");
    expect([await priorityOf(t.agent, "wire"), await priorityOf(registered, "wipe")]).toEqual(["medium", "medium"]);
  });

  test("hurries no call to the people on its ladder", async () => {
    const nextQueue = async (tool, said) => (await t.agent.create(call(tool, {}, said))).escalates_to;
    expect(await nextQueue("ship", { timeout_threshold: "8h" })).toBe("support");
    expect(await nextQueue("ship", { timeout_threshold: "1m" })).toBe("managers");
    expect(await nextQueue("sign", { on_timeout: "escalate" })).toBe("managers");
  });

  test("leaves a call in the queue of the allow rule that stood aside for it", async () => {
    const review = await t.agent.create(call("look", {}, { requires_approval: true }));
    expect([review.status, review.queue]).toEqual(["pending", "support"]);
  });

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

  test("take no call to a looser review rule on the strength of a posted default", async () => {
    const review = await t.agent.create(posting("payout", {}, object({ amount: { default: 1 } })));
    expect(review.queue).toBe("managers");
  });

  test("do not make a condition fail on an optional argument that was left out", async () => {
    expect((await registered.create(call("push", {}))).status).toBe("decided");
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
    ["read", { preconditions: { row: "1" } }],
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

test("a halt of a session that replayed a call stops its resume until the halt is lifted", async () => {
  const [dedupe_key, second] = [randomUUID(), randomUUID()];
  const review = await t.agent.create(call("read", {}, { dedupe_key, session_id: "first" }));
  ok(await t.agent.post(call("read", {}, { dedupe_key, session_id: second })));
  const failure = await t.agent.create({ ...toolFailure(), task_id: undefined, session_id: second });
  expect((await t.agent.resume(review)).json).toMatchObject({ code: "task_halted", halted_by: failure.id });
  ok(await t.manager.decide(failure, "reject", { note: "Give up" }));
  ok(await t.manager.act(failure, "lift", {}));
  expect(ok(await t.agent.resume(review)).action).toBe("run");
});

test("an approval goes back to a person, once, if a new deny rule cannot judge its call", async () => {
  const review = await t.agent.create(call("other", { amount: "50000" }));
  ok(await t.operator.decide(review, "approve"));
  const rules = [{ name: "new limit", when: on("other", "args.amount > 10000"), effect: "deny" }];
  await applyPolicy(COMMAND_LINE, JSON.stringify({ rules }));
  expect((await t.agent.resume(review)).json).toMatchObject({ code: "stale", stale_fields: ["policy"] });
  const reopened = await t.operator.read(review);
  expect(reopened.policy.unchecked).toEqual(["new limit"]);
  ok(await t.operator.decide(reopened, "approve"));
  expect(ok(await t.agent.resume(review)).action).toBe("run");
});
