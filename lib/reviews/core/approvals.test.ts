import { eq } from "drizzle-orm";
import { beforeEach, describe, expect, test } from "vitest";
import { reviews, users } from "@/db/schema";
import { changeUser } from "@/lib/accounts/change-user";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { authenticate } from "@/lib/credentials/authenticate";
import { applyPolicy } from "@/lib/policy/apply";
import { sweep } from "@/lib/reviews/deadlines/sweep";
import { readState } from "@/lib/reviews/queries/read-state";
import { age, userClient, withApi } from "@/test/api";
import { call, ok, refusal } from "@/test/client";
import { clarification, snapshot, toolFailure } from "@/test/payloads";

const t = withApi();
let ann;
let ben;
let cat;

const inTreasury = { effect: "review", queue: "treasury", valid_for: "1h" };
const RULES = [
  { name: "one", when: { tool: "pay" }, ...inTreasury },
  { name: "two", when: { tool: "wire" }, ...inTreasury, approvals: 2, deadline: "3h", on_timeout: "escalate" },
  { name: "reads", when: { tool: "read" }, effect: "allow" },
];

function apply(rules, members = [ann, ben, cat]) {
  const queues = [{ name: "treasury", members: members.map(({ email }) => email) }];
  return applyPolicy(COMMAND_LINE, JSON.stringify({ queues, rules }));
}

beforeEach(async () => {
  [ann, ben, cat] = [await userClient("operator"), await userClient("operator"), await userClient("operator")];
  await apply(RULES);
});

const disable = ({ email }) => changeUser(COMMAND_LINE, email, { disabled: true });
const approvers = (review) => review.approvals.by.map(({ name }) => name);
const stateFor = async (user, review) => readState(await authenticate(user.actor.token), review.id);

async function approved(tool, by, args = {}) {
  const review = await t.agent.create(call(tool, args));
  for (const user of by) ok(await user.decide(review, "approve"));
  return review;
}

describe.each([
  ["is disabled", () => disable(ann), "disabled"],
  ["becomes an auditor", () => changeUser(COMMAND_LINE, ann.email, { role: "auditor" }), "not allowed"],
  ["leaves the queue", () => apply(RULES, [ben, cat]), "not allowed"],
])("an approval whose giver %s", (_, change, why) => {
  test.each(["pay", "wire"])("does not release %s, which goes back to a person", async (tool) => {
    const review = await approved(tool, tool === "pay" ? [ann] : [ann, ben]);
    await change();
    const reply = await t.agent.resume(review);
    expect([refusal(reply), reply.json.stale_fields]).toEqual(["409 stale", ["decided_by"]]);
    const reopened = await ben.read(review);
    expect(reopened.reopening.stale).toEqual([
      { field: "decided_by", was: ann.email, now: expect.stringContaining(why) },
    ]);

    for (const user of tool === "pay" ? [ben] : [ben, cat]) ok(await user.decide(reopened, "approve"));
    expect(ok(await t.agent.resume(review)).action).toBe("run");
  });

  test("does not count towards two, on the page or when the next arrives", async () => {
    const review = await approved("wire", [ann]);
    await change();
    expect(await stateFor(ben, review)).toMatchObject({
      review: { approvals: { by: [] } },
      void_approvals: [{ was: ann.email }],
    });
    const reply = ok(await ben.decide(review, "approve"));
    expect([reply.status, approvers(reply)]).toEqual(["pending", [ben.email]]);
    expect(await t.actions(review)).toEqual(["created", "approved", "approval_voided", "approved"]);
    ok(await cat.decide(review, "approve"));
    expect(ok(await t.agent.resume(review)).action).toBe("run");
  });
});

test("an approval lasts as long as the group at the identity provider that allowed it", async () => {
  await apply(RULES, [ben, cat]);
  const join = (groupQueues) => runtime().db.update(users).set({ groupQueues }).where(eq(users.email, ann.email));
  await join(["treasury"]);
  await expect
    .poll(async () => (await authenticate(ann.actor.token)).queues, { timeout: 20_000 })
    .toContain("treasury");
  const [kept, lost] = [await approved("pay", [ann]), await approved("pay", [ann])];
  expect(ok(await t.agent.resume(kept)).action).toBe("run");
  await join([]);
  expect(refusal(await t.agent.resume(lost))).toBe("409 stale");
});

test("a manager's approval in another team's queue is void once they are an operator", async () => {
  const manager = await userClient("manager");
  const review = await approved("pay", [manager]);
  await changeUser(COMMAND_LINE, manager.email, { role: "operator" });
  expect(refusal(await t.agent.resume(review))).toBe("409 stale");
});

test("an approval outlasts an escalation and a move", async () => {
  const [escalated, moved] = [await t.agent.create(call("wire", {})), await approved("wire", [ann])];
  await age(escalated, "170 minutes");
  ok(await ann.decide(escalated, "approve"));
  await age(escalated, "11 minutes");
  await sweep();
  ok(await t.manager.act(moved, "move", { queue: "managers" }));
  for (const review of [escalated, moved]) {
    expect(ok(await t.manager.decide(review, "approve"))).toMatchObject({ status: "decided", queue: "managers" });
    expect(ok(await t.agent.resume(review)).action).toBe("run");
  }
});

describe("valid_for", () => {
  test("holds for the first approval at resume", async () => {
    const review = await approved("wire", [ann]);
    await age(review, "40 minutes");
    expect(ok(await ben.decide(review, "approve")).status).toBe("decided");
    await age(review, "40 minutes");
    const reply = await t.agent.resume(review);
    expect([refusal(reply), reply.json.stale_fields]).toEqual(["409 stale", ["valid_for"]]);
  });

  test("lets a lapsed approval count for nothing, until it is given again", async () => {
    const review = await approved("wire", [ann]);
    await age(review, "61 minutes");
    expect((await stateFor(ann, review)).can.decide).toContain("approve");
    expect(approvers(ok(await ann.decide(review, "approve")))).toEqual([ann.email]);
    await age(review, "61 minutes");
    expect(approvers(ok(await ben.decide(review, "approve")))).toEqual([ben.email]);
    expect(ok(await ann.decide(review, "approve")).status).toBe("decided");
    expect(ok(await t.agent.resume(review)).action).toBe("run");
  });

  test("takes an approval that 0.1.0 stored without a time to be as old as its review", async () => {
    const [young, old] = [await approved("wire", [ann]), await approved("wire", [ann])];
    const by = { type: "user" as const, id: ann.actor.id, name: ann.email };
    await age(old, "61 minutes");
    const approvals = [{ by, note: null, context: null, requestDigest: null }];
    for (const { id } of [young, old]) await runtime().db.update(reviews).set({ approvals }).where(eq(reviews.id, id));
    expect(ok(await ben.decide(old, "approve")).status).toBe("pending");
    ok(await ben.decide(young, "approve"));
    expect(ok(await t.agent.resume(young)).action).toBe("run");
  });
});

test.each([
  ["an answer", () => clarification(), "answer", { answer: "The first" }],
  ["a requeue", () => toolFailure({ task_id: "void" }), "requeue", { context: "Mended" }],
  ["the release of a snapshot", () => snapshot({ requires_approval: true }), "approve", { confirm: true }],
])("%s by a user who has since been disabled goes back to a person", async (_, payload, type, rest) => {
  const review = await t.agent.create(payload());
  ok(await ann.decide(review, type, rest));
  await disable(ann);
  expect((await t.agent.resume(review)).status).toBe(202);
  const reopened = await ben.read(review);
  expect(reopened).toMatchObject({ halting: review.halting, reopening: { stale: [{ was: ann.email }] } });
  ok(await ben.decide(reopened, type, rest));
  expect(ok(await t.agent.resume(review)).action).toBe("continue");
});

describe("a deny rule that came later", () => {
  const deny = (condition = "args.amount > 100") =>
    apply([{ name: "never", when: { condition }, effect: "deny" }, ...RULES]);

  async function expectDenied(review) {
    const reply = ok(await t.agent.resume(review));
    expect(reply).toMatchObject({ action: "abort", review: { status: "rejected", policy: { rule: "never" } } });
    expect(reply.message).toContain('The policy rule "never" declined this');
    const rejection = (await t.history(review)).find(({ action }) => action === "review.rejected");
    expect(rejection).toMatchObject({ actor: { type: "policy", name: "never" }, data: { rule: "never" } });
    expect(refusal(await t.manager.act(review, "revoke"))).toBe("409 not_revocable");
  }

  test("rejects a pending call when someone approves it, alone or in bulk", async () => {
    const [alone, inBulk] = [
      await approved("pay", [], { amount: 500 }),
      await approved("wire", [ben], { amount: 500 }),
    ];
    await deny();
    expect(refusal(await ann.decide(alone, "approve"))).toBe("422 denied_by_policy");
    const bulk = await ann.send("POST", "/decisions", { type: "approve", reviews: [{ id: inBulk.id, version: 1 }] });
    expect(bulk.text).toContain("denied_by_policy");
    for (const review of [alone, inBulk]) await expectDenied(review);
  });

  test("rejects at resume what a person or a rule had approved, stale or not", async () => {
    const large = { amount: 500 };
    const [edited, stale] = [await approved("pay", [], { amount: 5 }), await approved("pay", [ann], large)];
    ok(await ann.decide(edited, "edit", { arguments: large }));
    await age(stale, "2 hours");
    const all = [edited, stale, await approved("pay", [ann], large), await approved("read", [], large)];
    await deny();
    for (const review of all) await expectDenied(review);
  });

  test("rejects a call that was reopened under it", async () => {
    const review = await approved("read", [], { amount: 500 });
    await deny();
    const reopened = ok(await t.manager.act(review, "revoke"));
    expect(refusal(await t.manager.decide(reopened, "approve"))).toBe("422 denied_by_policy");
    await expectDenied(review);
  });

  test("rejects a snapshot that was not yet collected", async () => {
    const review = await t.agent.create(snapshot());
    await deny('kind == "snapshot"');
    await expectDenied(review);
  });

  test("leaves other calls alone, and lets a person edit a call to what it permits", async () => {
    const small = { amount: 5 };
    const edited = await approved("pay", [], { amount: 500 });
    const all = [edited, await approved("pay", [ann], small), await approved("read", [], small)];
    await deny();
    ok(await ann.decide(edited, "edit", { arguments: small }));
    for (const review of all) expect(ok(await t.agent.resume(review)).tool_call.arguments).toEqual(small);
  });

  test("sends an allowed call that it cannot judge to a person", async () => {
    const review = await approved("read", [], { amount: "500" });
    await deny();
    const reply = await t.agent.resume(review);
    expect([refusal(reply), reply.json.stale_fields]).toEqual(["409 stale", ["policy"]]);
  });
});
