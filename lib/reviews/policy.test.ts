import { beforeAll, describe, expect, test } from "vitest";
import { changeUser } from "@/lib/accounts/change-user";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { authenticate } from "@/lib/credentials/authenticate";
import { applyPolicy } from "@/lib/policy/apply";
import { exportPolicy } from "@/lib/policy/versions";
import { sweep } from "@/lib/reviews/deadlines/sweep";
import { previewEdit } from "@/lib/reviews/decide/preview-edit";
import { readState } from "@/lib/reviews/queries/read-state";
import { age, agentClient, userClient, withApi } from "@/test/api";
import { call, callText, ok, refusal } from "@/test/client";
import { clarification, incompleteTask, snapshot, toolFailure } from "@/test/payloads";

const t = withApi();
let first;
let second;
let lone;

const apply = (queues, rules) => applyPolicy(COMMAND_LINE, JSON.stringify({ queues, rules }));
const pay = (amount, rest) => t.agent.create(call("pay", { amount }, rest));
const minutes = (review) => (Date.parse(review.deadline) - Date.parse(review.created_at)) / 60_000;

beforeAll(async () => {
  [first, second, lone] = [await userClient("operator"), await userClient("operator"), await userClient("operator")];
  const paying = (condition) => ({ tool: "pay", condition });
  await apply(
    [
      { name: "treasury", members: [first.email, second.email] },
      { name: "desk", members: [lone.email] },
    ],
    [
      { name: "never", when: paying("args.amount > 1000000"), effect: "deny" },
      { name: "petty cash", when: paying("args.amount <= 10"), effect: "allow", valid_for: "1h" },
      { name: "huge", when: paying("args.amount > 50000"), effect: "review", queue: "treasury", risk: "high" },
      {
        name: "large",
        when: paying("args.amount > 1000"),
        effect: "review",
        queue: "treasury",
        approvals: 2,
        deadline: "30m",
      },
      { name: "tiny", when: paying("args.amount <= 10"), effect: "review", queue: "desk" },
      {
        name: "too few",
        when: { tool: "wire" },
        effect: "review",
        queue: "desk",
        approvals: 2,
        escalate_to: ["desk", "treasury"],
      },
      {
        name: "ladder",
        when: { tool: "deploy" },
        effect: "review",
        deadline: "5d",
        on_timeout: "escalate",
        escalate_to: ["desk", "treasury"],
      },
      { name: "bulk", when: { tool: "wipe", priority: "medium", condition: "args.amount > 10" }, effect: "deny" },
      { name: "wipes", when: { tool: "wipe" }, effect: "review", risk: "high" },
      { name: "faulty", when: { tool: "read", condition: "int(args.password) > 1" }, effect: "allow", queue: "desk" },
      { name: "hand on", when: { kind: "incomplete_task" }, effect: "forward", to_agent: t.other.name },
      {
        name: "legal",
        when: { kind: ["clarification", "snapshot"], condition: "has(payload.legal)" },
        effect: "review",
        queue: "desk",
        approvals: 1,
      },
      { name: "noise", when: { kind: "tool_failure", priority: "low" }, effect: "deny" },
    ],
  );
});

test("an allowed call is decided as it arrives, and still resumes only once", async () => {
  const review = await pay(10);
  expect(review).toMatchObject({ status: "decided", decision: { by: { type: "policy", name: "petty cash" } } });
  expect(review.policy).toEqual({ version: 1, rule: "petty cash", effect: "allow", reason: null });
  expect((await t.manager.read(review)).policy.reason).toBe(
    "It matched because the tool is pay and args.amount <= 10.",
  );
  expect(ok(await t.agent.resume(review)).action).toBe("run");
  expect(refusal(await t.agent.resume(review))).toBe("409 already_resumed");
  expect((await t.history(review))[1].data).toMatchObject({ rule: "petty cash", policy_version: 1, role: null });
});

test("a denied call is rejected, and the model is told that a rule did it", async () => {
  const review = await pay(2_000_000);
  expect(review.status).toBe("rejected");
  expect(ok(await t.agent.resume(review))).toMatchObject({
    action: "abort",
    message: expect.stringContaining('rule "never"'),
  });
});

test("no rule allows high risk, a request for a person, or a number that it cannot see whole", async () => {
  const strict = await agentClient();
  ok(await strict.send("PUT", "/tools", { tools: [{ name: "pay", risk: "high" }] }));
  const reviews = [
    await pay(5, { risk_level: "critical" }),
    await pay(5, { requires_approval: true }),
    await strict.create(call("pay", { amount: 5 }, { risk_level: "low" })),
    await t.agent.create(callText("pay", '{"amount":10.00000000000000001}')),
  ];
  for (const review of reviews) {
    expect(await t.manager.read(review)).toMatchObject({
      status: "pending",
      policy: { rule: "tiny", reason: expect.stringContaining('"petty cash" was skipped') },
    });
  }
});

test("a condition that fails goes to the rule's queue, and says why without a secret", async () => {
  const review = await t.manager.read(await t.agent.create(call("read", { password: "open-sesame-now" })));
  expect(review).toMatchObject({ status: "pending", queue: "desk", policy: { rule: "faulty", effect: "review" } });
  expect(review.policy.reason).toContain("could not be evaluated");
  expect(JSON.stringify(review)).not.toContain("open-sesame-now");
});

test("an allowed call that goes stale is reopened for the people who would have had it", async () => {
  const review = await pay(5);
  await age(review, "61 minutes");
  expect(refusal(await t.agent.resume(review))).toBe("409 stale");
  const reopened = await lone.read(review);
  expect(reopened).toMatchObject({ status: "pending", queue: "desk", policy: { rule: "tiny", effect: "review" } });
  ok(await lone.decide(reopened, "approve"));
  expect(ok(await t.agent.resume(review)).action).toBe("run");
});

test("the deadline is the earlier of the agent's and the rule's, and the rule says what happens then", async () => {
  expect(minutes(await pay(5000, { timeout_threshold: "2h" }))).toBe(30);
  expect(minutes(await pay(5000, { timeout_threshold: "5m" }))).toBe(5);
  const review = await t.agent.create(call("deploy", {}, { on_timeout: "abort" }));
  expect(minutes(review)).toBe(5 * 24 * 60);
  const places = [];
  for (const _ of [1, 2, 3]) {
    await age(review, "6 days");
    await sweep();
    const { status, queue } = await t.agent.read(review);
    places.push(`${status} in ${queue}`);
  }
  expect(places).toEqual(["pending in desk", "pending in treasury", "expired in treasury"]);
});

describe("two approvals", () => {
  test("come from two people of the queue, and the agent hears from both", async () => {
    const review = await pay(5000);
    expect(refusal(await t.operator.decide(review, "approve"))).toBe("404 not_found");
    for (const note of ["Invoice seen", "Invoice seen", "And again"]) {
      const reply = ok(await first.decide(review, "approve", { note }));
      expect(reply).toMatchObject({
        status: "pending",
        version: 1,
        approvals: { needed: 2, by: [{ name: first.email }] },
      });
    }
    expect((await readState(await authenticate(first.actor.token), review.id)).can.decide).not.toContain("approve");
    expect((await t.agent.resume(review)).status).toBe(202);

    expect(ok(await second.decide(review, "approve", { note: "Budget seen" })).status).toBe("decided");
    ok(await first.decide(review, "approve", { note: "Invoice seen" }));
    expect(ok(await t.agent.resume(review)).message).toMatch(/Invoice seen\nBudget seen/);
    const counts = (await t.history(review)).slice(1, 3).map(({ data }) => data.approvals.have);
    expect(counts).toEqual([1, 2]);
  });

  test("are not met by one person clicking twenty times at once", async () => {
    const review = await pay(5000);
    await Promise.all(Array.from({ length: 20 }, (_, i) => first.decide(review, "approve", { note: `${i}` })));
    expect(await t.actions(review)).toEqual(["created", "approved"]);
    expect((await t.agent.read(review)).status).toBe("pending");
  });

  test("start again after an edit or a reopening, and one rejection is enough", async () => {
    const review = await pay(5000);
    ok(await first.decide(review, "approve"));
    const edit = () => second.decide(review, "edit", { arguments: { amount: 6000 } });
    const edited = ok(await edit());
    expect(edited).toMatchObject({ status: "pending", version: 2, approvals: { by: [{ name: second.email }] } });
    expect(ok(await edit()).version).toBe(2);
    expect(refusal(await first.decide(review, "approve"))).toBe("409 version_conflict");
    ok(await first.decide(edited, "approve"));

    const reopened = ok(await first.act(review, "revoke"));
    expect(ok(await first.decide(reopened, "approve")).status).toBe("pending");
    expect(ok(await second.decide(reopened, "reject")).status).toBe("rejected");
  });
});

describe("an edit", () => {
  const edit = (client, review, amount, rest) => client.decide(review, "edit", { arguments: { amount }, ...rest });

  test("to denied arguments is refused", async () => {
    const review = await pay(500);
    expect(refusal(await edit(t.manager, review, 2_000_000))).toBe("422 denied_by_policy");
    expect(await t.actions(review)).toEqual(["created"]);
  });

  test("is matched by the priority that the agent gave, not by the one that a rule led to", async () => {
    const review = await t.agent.create(call("wipe", { amount: 1 }));
    expect(review.priority).toBe("high");
    expect(refusal(await edit(t.manager, review, 11, { confirm: true }))).toBe("422 denied_by_policy");
  });

  test("into another queue is taken over, and does not count for an outsider", async () => {
    const review = await pay(500);
    const preview = await previewEdit(t.operator.actor, review.id, '{"amount":5000}');
    expect(preview).toMatchObject({ rule: "large", queue: "treasury", approvals: { have: 0, needed: 2 } });
    const moved = ok(await edit(t.operator, review, 5000));
    expect(moved).toMatchObject({ status: "pending", queue: "treasury", approvals: { needed: 2, by: [] } });
    expect(minutes(moved)).toBeLessThan(31);
    for (const member of [first, second]) ok(await member.decide(moved, "approve"));
    expect(ok(await t.agent.resume(review)).message).toContain("amount changed from 500 to 5000");
  });

  test("to something laxer keeps the stricter gate", async () => {
    for (const amount of [5, 500]) {
      const edited = ok(await edit(first, await pay(5000), amount));
      expect(edited).toMatchObject({ status: "pending", queue: "treasury", approvals: { needed: 2 } });
    }
  });

  test("under the same rule does not undo an escalation, whatever else the policy has gained", async () => {
    const review = await t.agent.create(call("deploy", { amount: 1 }));
    await age(review, "6 days");
    await sweep();
    const { queues, rules } = (await exportPolicy(COMMAND_LINE)).document;
    await apply(
      queues,
      rules.map((rule) => (rule.name === "ladder" ? { ...rule, queue: "treasury" } : rule)),
    );
    expect(ok(await edit(t.manager, review, 2)).queue).toBe("desk");
  });

  test("that raises the risk needs confirming", async () => {
    const review = await pay(500);
    expect(refusal(await edit(first, review, 60_000))).toBe("422 confirmation_required");
    expect(ok(await edit(first, review, 60_000, { confirm: true }))).toMatchObject({ status: "decided", risk: "high" });
  });
});

describe("handoffs", () => {
  test("a task is forwarded with its halt in place, unless it needs a person", async () => {
    const review = await t.agent.create(incompleteTask({ task_id: "handed" }));
    expect(ok(await t.other.resume(await t.other.read(review))).action).toBe("continue");
    expect(refusal(await t.agent.post(call("pay", { amount: 1 }, { task_id: "handed" })))).toBe("409 task_halted");
    for (const rest of [{ human_review_required: true }, { completed_work: 3 }]) {
      expect((await t.agent.create(incompleteTask(rest))).status).toBe("pending");
    }
  });

  test("a clarification goes to the authority that it names, unless a rule names a queue", async () => {
    const queueOf = async (rest) => (await t.agent.create(clarification(rest))).queue;
    expect(await queueOf({ approval_authority: "Treasury" })).toBe("treasury");
    expect(await queueOf({ approval_authority: "the board" })).toBe("managers");
    expect(await queueOf({ approval_authority: "default", legal: true })).toBe("desk");
  });

  test("a snapshot that a rule catches waits for a person", async () => {
    expect((await t.agent.create(snapshot({ legal: true }))).status).toBe("pending");
    expect((await t.agent.create(snapshot())).status).toBe("decided");
  });

  test("a deny rule never swallows a garbled one", async () => {
    expect((await t.agent.create(toolFailure({ severity: "low" }))).status).toBe("rejected");
    expect((await t.agent.create(toolFailure({ severity: "low", failed_tool: 1 }))).status).toBe("pending");
  });
});

describe("a count that the queue cannot reach", () => {
  test("escalates at once, to the first queue that can", async () => {
    const review = await t.agent.create(call("wire", {}));
    expect(review).toMatchObject({ status: "pending", queue: "treasury" });
    expect((await t.history(review))[1].data).toMatchObject({ from: "desk", to: "treasury", cause: "unreachable" });
  });

  test("leaves out the person who asked", async () => {
    expect((await pay(5000, { requested_by: first.email })).queue).toBe("managers");
  });

  test("also escalates when a member is disabled or the queue is removed", async () => {
    const [shared, alone] = [await pay(5000), await pay(5, { requires_approval: true })];
    await changeUser(COMMAND_LINE, second.email, { disabled: true });
    await sweep();
    expect([(await t.agent.read(shared)).queue, (await t.agent.read(alone)).queue]).toEqual(["managers", "desk"]);
    await apply([], []);
    expect(refusal(await lone.get(`/reviews/${alone.id}`))).toBe("404 not_found");
    await sweep();
    expect((await t.agent.read(alone)).queue).toBe("managers");
  });
});

test("an agent cannot reach the people on a ladder by naming a queue's member as the one who asked", async () => {
  const [member, standIn] = [await userClient("operator"), await userClient("operator")];
  await apply(
    [
      { name: "security", members: [member.email] },
      { name: "nights", members: [standIn.email] },
    ],
    [{ name: "all", effect: "review", queue: "security", escalate_to: ["nights"] }],
  );
  expect([(await pay(5)).queue, (await pay(5, { requested_by: member.email })).queue]).toEqual([
    "security",
    "managers",
  ]);
});
