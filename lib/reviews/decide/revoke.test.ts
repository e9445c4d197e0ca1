import { beforeAll, describe, expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { readBody } from "@/lib/reviews/queries/read-body";
import { readState } from "@/lib/reviews/queries/read-state";
import { age, userClient, withApi } from "@/test/api";
import { call, ok, refusal } from "@/test/client";
import { clarification } from "@/test/payloads";

const t = withApi();
let ann;
let ben;

beforeAll(async () => {
  [ann, ben] = [await userClient("manager"), await userClient("manager")];
  const members = [ann.email, ben.email];
  const refund = (condition) => ({ tool: "refund", condition });
  const rules = [
    { name: "three", when: { tool: "wire" }, effect: "review", approvals: 3 },
    { name: "large", when: refund("args.amount > 1000"), effect: "review", queue: "finance", approvals: 2 },
    { name: "small", when: refund("args.amount < 100"), effect: "review", queue: "support" },
  ];
  const queues = ["finance", "support"].map((name) => ({ name, members }));
  await applyPolicy(COMMAND_LINE, JSON.stringify({ queues, rules }));
});

const approvers = (review) => review.approvals.by.map(({ name }) => name);
const offeredTo = async (user, review) => (await readState(user.actor, review.id)).can.revoke;

describe("an approval of a pending review", () => {
  test("is taken back by its giver alone, and the others stand", async () => {
    const review = await t.agent.create(call("wire", {}));
    for (const user of [ann, ben]) ok(await user.decide(review, "approve"));
    expect([await offeredTo(ann, review), await offeredTo(t.manager, review)]).toEqual(["approval", null]);
    expect(refusal(await t.manager.act(review, "revoke"))).toBe("409 not_revocable");

    for (const _ of ["first", "retry"]) {
      const reply = ok(await ann.act(review, "revoke", { note: "Wrong account" }));
      expect([approvers(reply), reply.version, reply.deadline]).toEqual([[ben.email], 1, review.deadline]);
    }
    expect((await t.history(review)).slice(3)).toMatchObject([
      { action: "review.revoked", actor: { name: ann.email }, data: { was: "pending", note: "Wrong account" } },
    ]);
    expect(ok(await t.manager.decide(review, "approve")).status).toBe("pending");
    expect(ok(await ann.decide(review, "approve")).status).toBe("decided");
  });

  test("is taken back by the person who had reopened the review", async () => {
    const review = await t.agent.create(call("wire", {}));
    ok(await ann.decide(review, "reject"));
    ok(await ann.decide(ok(await ann.act(review, "revoke")), "approve"));
    expect(approvers(ok(await ann.act(review, "revoke")))).toEqual([]);
  });

  test("is taken back without undoing a colleague's edit, even by a retry", async () => {
    const review = await t.agent.create(call("wire", { amount: 1 }));
    ok(await ben.decide(ok(await ann.decide(review, "edit", { arguments: { amount: 2 } })), "approve"));
    for (const _ of ["first", "retry"]) {
      const reply = ok(await ben.act(review, "revoke"));
      expect([approvers(reply), reply.tool_call.arguments]).toEqual([[ann.email], { amount: 2 }]);
    }
  });
});

describe("a rejection", () => {
  test.each([
    ["a call", () => call("ship", {}), "approve", {}, "run"],
    ["a question", () => clarification(), "answer", { answer: "The first" }, "continue"],
  ])("of %s can be revoked until the agent has collected it", async (_, payload, type, rest, action) => {
    const [early, late] = [await t.agent.create(payload()), await t.agent.create(payload())];
    for (const review of [early, late]) ok(await t.operator.decide(review, "reject"));
    expect(ok(await t.agent.resume(late)).action).toBe("abort");
    expect([await offeredTo(ann, early), await offeredTo(ann, late)]).toEqual(["decision", null]);
    expect(refusal(await t.operator.act(late, "revoke"))).toBe("409 not_revocable");

    const reopened = ok(await t.operator.act(early, "revoke"));
    expect((await t.agent.resume(early)).status).toBe(202);
    ok(await t.operator.decide(reopened, type, rest));
    expect(ok(await t.agent.resume(early)).action).toBe(action);
  });

  test("is either collected or revoked, when both come at once", async () => {
    for (let round = 0; round < 10; round++) {
      const review = await t.agent.create(call("ship", {}));
      ok(await t.operator.decide(review, "reject"));
      const [resumed, revoked] = await Promise.all([t.agent.resume(review), t.operator.act(review, "revoke")]);
      expect(["200 409", "202 200"]).toContain(`${resumed.status} ${revoked.status}`);
    }
  });
});

describe("revoking an edit", () => {
  const AS_POSTED = ["tool_call", "title", "summary", "masked_paths", "queue", "risk", "approvals", "policy"];
  const shown = async (review) => {
    const read = await ann.read(review);
    return AS_POSTED.map((name) => read[name]);
  };

  test.each([
    ["that settled the review", 249, 294, []],
    ["that waits for a second approval in another queue", 249, 2490, []],
    ["that had its second approval", 249, 2490, ["ben"]],
    ["that took a large call to a laxer queue", 2490, 24, ["ben"]],
  ])("%s returns to the proposal and its route", async (_, proposed, typed, others) => {
    const args = { amount: proposed, password: "sample-secret-one" };
    const review = await t.agent.create(call("refund", args));
    const before = await shown(review);
    const edited = ok(await ann.decide(review, "edit", { arguments: { amount: typed, api_key: "sample-secret-two" } }));
    if (others.length) ok(await ben.decide(edited, "approve"));

    const reopened = ok(await ann.act(review, "revoke"));
    expect(await shown(review)).toEqual(before);
    expect((await readBody(ann.actor, review.id)).changes).toEqual([]);
    const history = await t.history(review);
    expect(history.at(-1).data.undone).toContainEqual({ pointer: "/amount", before: `${typed}`, after: `${proposed}` });
    expect(history.at(-1).data.arguments_digest).toBe(history[0].data.arguments_digest);
    expect(JSON.stringify(history)).not.toContain("sample-secret");
    expect(refusal(await ben.decide(edited, "approve"))).toBe("409 version_conflict");

    for (const user of [ann, ben].slice(0, reopened.approvals.needed)) ok(await user.decide(reopened, "approve"));
    expect(ok(await t.agent.resume(review)).tool_call.arguments).toEqual(args);
  });

  test("keeps the review in the queue that a person moved it to", async () => {
    const review = await t.agent.create(call("refund", { amount: 249 }));
    ok(await ann.act(review, "move", { queue: "managers" }));
    ok(await ann.decide(review, "edit", { arguments: { amount: 294 } }));
    expect(ok(await ann.act(review, "revoke")).queue).toBe("managers");
  });

  test("is still possible after the edit went stale, which by itself keeps the edit", async () => {
    const review = await t.agent.create(call("refund", { amount: 249 }));
    ok(await ann.decide(review, "edit", { arguments: { amount: 294 } }));
    await age(review, "25 hours");
    expect((await t.agent.resume(review)).json.review.tool_call.arguments).toEqual({ amount: 294 });
    expect(await offeredTo(ben, review)).toBe("edit");
    expect(ok(await ben.act(review, "revoke")).tool_call.arguments).toEqual({ amount: 249 });
  });
});
