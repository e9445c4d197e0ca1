import { describe, expect, test } from "vitest";
import { sweep } from "@/lib/reviews/deadlines/sweep";
import { age, agentClient, withApi } from "@/test/api";
import { call, ok, refusal } from "@/test/client";
import { checkpoint } from "@/test/payloads";

const t = withApi();

test("a call is approved, resumed once and reported, each step audited and logged", async () => {
  const posted = checkpoint({ checkpoint_id: "cp-1", correlation_id: "trace-1", state: { cursor: 7 } });
  const review = await t.agent.create(posted);
  expect(review).toMatchObject({ kind: "checkpoint", status: "pending", version: 1, agent: t.agent.name });
  expect((await t.agent.resume(review)).status).toBe(202);

  ok(await t.operator.decide(review, "approve", { note: "Go ahead", context: "The export has ended" }));
  const resumed = ok(await t.agent.resume(review, { attempt_id: "a" }));
  expect(resumed).toMatchObject({ action: "run", state: { cursor: 7 }, review: { status: "resumed" } });
  expect(resumed.tool_call).toEqual({ name: "resize_database", arguments: posted.pending_action.arguments });
  expect(resumed.plan).toMatchObject({ tool_call: resumed.tool_call, staleness_check: { is_stale: false } });
  expect(resumed.message).toMatch(/approved the call to resize_database as proposed.*Go ahead.*export has ended/s);
  expect(resumed.prompt).toContain(JSON.stringify(resumed.tool_call));

  const finished = ok(
    await t.agent.act(review, "outcome", { attempt_id: "a", status: "succeeded", result: { ms: 9 } }),
  );
  expect(finished).toMatchObject({ status: "finished", outcome: { status: "succeeded", result: { ms: 9 } } });

  const [created, approved, released, reported, ...rest] = await t.history(review);
  expect(rest).toEqual([]);
  expect(created).toMatchObject({ action: "review.created", actor: { type: "agent", name: t.agent.name } });
  expect(approved).toMatchObject({
    action: "review.approved",
    actor: { type: "user", id: t.operator.actor.id, name: t.operator.email },
    data: { version: 1, checksum: review.checksum, summary: review.summary, role: "operator", channel: "api" },
  });
  expect(released).toMatchObject({ action: "review.resumed", data: { digest: approved.data.arguments_digest } });
  expect(reported.action).toBe("review.finished");

  const ids = { review_id: review.id, checkpoint_id: "cp-1", agent: t.agent.name, correlation_id: "trace-1" };
  expect(t.logged.filter((line) => line.review_id === review.id)).toMatchObject(
    [created, approved, released, reported].map(({ action }) => ({ ...ids, msg: action })),
  );
});

test("a rejection stops the agent as often as it asks, and says that a person declined", async () => {
  const review = await t.agent.create(checkpoint());
  expect(ok(await t.operator.decide(review, "reject")).status).toBe("rejected");
  for (const _ of [1, 2]) {
    const reply = ok(await t.agent.resume(review));
    expect(reply.action).toBe("abort");
    expect(reply).not.toHaveProperty("tool_call");
    expect(reply.message).toMatch(/A person declined.*did not run/);
    expect(reply.plan.tool_call.name).toBeNull();
    expect(reply.plan.rollback_summary).toContain("Read a week of load figures");
  }
  expect(await t.actions(review)).toEqual(["created", "rejected", "abort_delivered"]);
});

test("an edit is what runs, the proposal is kept, and the model is told not to try the original", async () => {
  const review = await t.agent.create(call("refund", { order: 12, amount: 500 }));
  const edited = ok(await t.operator.decide(review, "edit", { arguments: { order: 12, amount: 50 } }));
  expect(edited.version).toBe(2);
  expect(`${edited.title} ${edited.summary.text}`).not.toContain("500");

  const reply = ok(await t.agent.resume(review));
  expect(reply.tool_call.arguments).toEqual({ order: 12, amount: 50 });
  expect(reply.review.payload.pending_action.arguments.amount).toBe(500);
  expect(reply.message).toMatch(/amount changed from 500 to 50\..*Do not try the original/);
  const { data } = (await t.history(review))[1];
  expect(data).toMatchObject({ title: review.title, changes: [{ pointer: "/amount", before: "500", after: "50" }] });
  expect(data.arguments_digest).not.toBe(data.seen_arguments_digest);
});

test("an alternative tells the agent what to do and runs nothing", async () => {
  const review = await t.agent.create(checkpoint());
  ok(await t.operator.decide(review, "answer", { option: "tonight", answer: "Start at 22:00" }));
  const reply = ok(await t.agent.resume(review));
  expect(reply.action).toBe("continue");
  expect(reply).not.toHaveProperty("tool_call");
  expect(reply.message).toMatch(/did not run.*maintenance window.*Start at 22:00/s);
  expect(refusal(await t.agent.resume(review))).toBe("409 already_resumed");
});

test("three calls of one turn, decided in reverse, each get their own decision", async () => {
  const turn = [];
  for (const n of [1, 2, 3]) turn.push(await t.agent.create(call("send", { n }, { group_id: "turn-1" })));
  ok(await t.operator.decide(turn[2], "reject"));
  ok(await t.operator.decide(turn[1], "edit", { arguments: { n: 20 } }));
  ok(await t.operator.decide(turn[0], "approve"));
  const replies = await Promise.all(turn.map(async (review) => ok(await t.agent.resume(review))));
  expect(replies.map((reply) => reply.tool_call?.arguments.n ?? reply.action)).toEqual([1, 20, "abort"]);
});

test("the plan flags an old checkpoint and one that the agent called stale", async () => {
  const review = await t.agent.create(checkpoint({ timestamp: "2020-01-01T00:00:00Z", staleness_indicator: true }));
  ok(await t.operator.decide(review, "approve"));
  const { action, plan } = ok(await t.agent.resume(review));
  expect(action).toBe("run");
  expect(plan.staleness_check).toMatchObject({ is_stale: true, stale_fields: ["timestamp", "staleness_indicator"] });
});

describe("resuming", () => {
  async function approved(body = checkpoint(), agent = t.agent) {
    const review = await agent.create(body);
    ok(await t.operator.decide(review, "approve"));
    return review;
  }

  test("the winning attempt gets the same reply for 120 seconds, and no other ever does", async () => {
    const review = await approved();
    const first = await t.agent.resume(review, { attempt_id: "a" });
    expect((await t.agent.resume(review, { attempt_id: "a" })).text).toBe(first.text);
    const loser = await t.agent.resume(review, { attempt_id: "b" });
    expect([refusal(loser), loser.json.review.status]).toEqual(["409 already_resumed", "resumed"]);
    await age(review, "121 seconds");
    expect(refusal(await t.agent.resume(review, { attempt_id: "a" }))).toBe("409 already_resumed");
    expect(await t.actions(review)).toEqual(["created", "approved", "resumed", "resume_refused", "resume_refused"]);
  });

  test("a token works only for its own review", async () => {
    const [review, another] = [await approved(), await approved()];
    for (const resume_token of [another.resume_token, ""]) {
      expect(refusal(await t.agent.resume(review, { resume_token }))).toBe("403 invalid_resume_token");
    }
    expect(refusal(await t.other.resume(review))).toBe("404 not_found");
    expect(refusal(await t.manager.resume(review))).toBe("403 forbidden");
    expect(ok(await t.agent.resume(review)).action).toBe("run");
  });

  test("an outcome comes from the winning attempt, once", async () => {
    const review = await approved();
    const report = (attempt_id, status) => t.agent.act(review, "outcome", { attempt_id, status, error: "disk full" });
    expect(refusal(await report("a", "failed"))).toBe("409 not_resumed");
    ok(await t.agent.resume(review, { attempt_id: "a" }));
    expect(refusal(await report("b", "failed"))).toBe("409 attempt_mismatch");
    for (const _ of [1, 2]) expect(ok(await report("a", "failed")).outcome.error).toBe("disk full");
    expect(refusal(await report("a", "succeeded"))).toBe("409 already_finished");
    expect(refusal(await t.agent.resume(review, { attempt_id: "a" }))).toBe("409 already_resumed");
  });

  test("an agent that resumes and dies leaves an unknown outcome, which a late report or a person settles", async () => {
    const [late, lost, recent] = [await approved(), await approved(), await approved()];
    for (const review of [late, lost, recent]) ok(await t.agent.resume(review, { attempt_id: "a" }));
    await Promise.all([age(late, "61 minutes"), age(lost, "61 minutes"), age(recent, "59 minutes")]);
    await sweep();
    expect(await t.agent.read(lost)).toMatchObject({ status: "resumed", outcome: { status: "unknown" } });
    expect((await t.agent.read(recent)).outcome).toBeNull();
    expect(refusal(await t.agent.resume(lost))).toBe("409 already_resumed");
    expect(refusal(await t.operator.act(recent, "settle", { status: "failed" }))).toBe("409 conflict");

    const reported = ok(await t.agent.act(late, "outcome", { attempt_id: "a", status: "succeeded" }));
    expect(reported.outcome.status).toBe("succeeded");
    for (const _ of [1, 2]) {
      const { outcome } = ok(await t.operator.act(lost, "settle", { status: "failed", note: "Not in the ledger" }));
      expect(outcome).toMatchObject({ status: "failed", by: { name: t.operator.email }, note: "Not in the ledger" });
    }
    expect(refusal(await t.manager.act(lost, "settle", { status: "succeeded" }))).toBe("409 already_finished");
    expect((await t.actions(lost)).slice(3)).toEqual(["outcome_unknown", "resume_refused", "finished"]);
  });

  describe("a stale approval", () => {
    async function expectReopened(agent, review, request, stale) {
      const reply = await agent.resume(review, request);
      expect([refusal(reply), reply.json.stale_fields]).toEqual(["409 stale", stale.map(({ field }) => field)]);
      expect(reply.json.review).toMatchObject({ status: "pending", version: 2, decision: null, reopening: { stale } });
      expect(refusal(await t.operator.decide(review, "approve"))).toBe("409 version_conflict");
      return reply.json.review;
    }

    async function expectRunsAfterSecondApproval(agent, review, request, stale) {
      ok(await t.operator.decide(await expectReopened(agent, review, request, stale), "approve"));
      expect(ok(await agent.resume(review, request)).action).toBe("run");
      expect(await t.actions(review)).toEqual(["created", "approved", "reopened", "approved", "resumed"]);
    }

    async function withRegistry(tool) {
      const agent = await agentClient();
      const register = async (...tools) => ok(await agent.send("PUT", "/tools", { tools }));
      await register({ name: "migrate", ...tool });
      return { agent, register, review: await approved(call("migrate", { to: 12 }), agent) };
    }

    test("is reopened when the registered tool has a new version", async () => {
      const { agent, register, review } = await withRegistry({ version: "1" });
      await register({ name: "migrate", version: "2" });
      await expectRunsAfterSecondApproval(agent, review, {}, [{ field: "tool_version", was: "1", now: "2" }]);
    });

    test("is reopened when the tool has left the registry", async () => {
      const { agent, register, review } = await withRegistry({});
      await register({ name: "another" });
      await expectReopened(agent, review, {}, [{ field: "tool", now: "not in the registry" }]);
    });

    test("must fit a changed schema, and takes on a raised risk", async () => {
      const { agent, register, review } = await withRegistry({ input_schema: { type: "object" } });
      await register({ name: "migrate", risk: "high", input_schema: { type: "object", required: ["lock"] } });
      const reopened = await expectReopened(agent, review, {}, [{ field: "input_schema" }, { field: "risk" }]);
      expect(reopened).toMatchObject({ risk: "high", requires_confirmation: true });
      expect(refusal(await t.operator.decide(reopened, "approve", { confirm: true }))).toBe("422 invalid_arguments");
      ok(await t.operator.decide(reopened, "edit", { arguments: { to: 12, lock: true }, confirm: true }));
      expect(ok(await agent.resume(review)).tool_call.arguments).toEqual({ to: 12, lock: true });
    });

    test.each([
      [
        { tool_version: "3", preconditions: { row: "a" } },
        { field: "tool_version", was: "2", now: "3" },
      ],
      [{ preconditions: { row: "a" } }, { field: "tool_version", was: "2", now: null }],
      [
        { tool_version: 2, preconditions: { row: "b" } },
        { field: "preconditions.row", was: "a", now: "b" },
      ],
      [{ tool_version: "2" }, { field: "preconditions.row", was: "a", now: null }],
    ])("is reopened by a resume with %j", async (request, stale) => {
      const body = { pending_action: { tool: "x", arguments: {}, tool_version: "2" }, preconditions: { row: "a" } };
      await expectRunsAfterSecondApproval(t.agent, await approved(body), request, [stale]);
    });

    test("still watches a fact that one resume left out", async () => {
      const body = { pending_action: { tool: "x", arguments: {}, tool_version: "2" }, preconditions: { row: "a" } };
      const review = await approved(body);
      ok(await t.operator.decide((await t.agent.resume(review)).json.review, "approve"));
      const reply = await t.agent.resume(review, { tool_version: "9", preconditions: { row: "z" } });
      expect(reply.json.stale_fields).toEqual(["tool_version", "preconditions.row"]);
    });

    test("is reopened when its tool has become one of high risk", async () => {
      const { agent, register, review } = await withRegistry({});
      await register({ name: "migrate", risk: "critical" });
      const reopened = await expectReopened(agent, review, {}, [{ field: "risk", was: "medium", now: "critical" }]);
      ok(await t.operator.decide(reopened, "approve", { confirm: true }));
      expect(ok(await agent.resume(review)).action).toBe("run");
    });

    test("is reopened when it is over a day old", async () => {
      const [old, fresh] = [await approved(), await approved()];
      await Promise.all([age(old, "25 hours"), age(fresh, "23 hours")]);
      await expectRunsAfterSecondApproval(t.agent, old, {}, [{ field: "valid_for" }]);
      expect(ok(await t.agent.resume(fresh)).action).toBe("run");
    });
  });
});

describe("revoking", () => {
  test("reopens a decision with fresh time, and the agent's proposal in place of the edit", async () => {
    const review = await t.agent.create(call("refund", { amount: 500 }, { timeout_threshold: "1h" }));
    ok(await t.operator.decide(review, "edit", { arguments: { amount: 50 } }));
    await age(review, "2 hours");
    const reopened = ok(await t.manager.act(review, "revoke", { note: "Wrong order" }));
    expect(reopened).toMatchObject({ status: "pending", version: 3, decision: null, approvals: { by: [] } });
    expect(Date.parse(reopened.deadline)).toBe(Date.parse(reopened.reopening.at) + 3_600_000);
    expect(ok(await t.manager.act(review, "revoke", { note: "Wrong order" })).version).toBe(3);
    expect((await t.agent.resume(review)).status).toBe(202);

    ok(await t.operator.decide(reopened, "approve"));
    expect(refusal(await t.manager.act(review, "revoke", { version: 2 }))).toBe("409 version_conflict");
    const reply = ok(await t.agent.resume(review));
    expect(reply.tool_call.arguments).toEqual({ amount: 500 });
    expect(reply.message).toContain("as proposed");
    expect(refusal(await t.manager.act(review, "revoke"))).toBe("409 already_resumed");
  });

  test("is refused where there is no decision to take back", async () => {
    const review = await t.agent.create(checkpoint());
    expect(refusal(await t.operator.act(review, "revoke"))).toBe("409 not_revocable");
    ok(await t.operator.decide(review, "reject"));
    expect(ok(await t.agent.resume(review)).action).toBe("abort");
    expect(refusal(await t.operator.act(review, "revoke"))).toBe("409 not_revocable");
  });
});

describe("withdrawing", () => {
  test("refuses a late decision with the agent's reason", async () => {
    const review = await t.agent.create(checkpoint());
    for (const _ of [1, 2]) ok(await t.agent.act(review, "withdraw", { reason: "The user cancelled" }));
    const late = await t.operator.decide(review, "approve");
    expect([refusal(late), late.json.review.status]).toEqual(["409 already_decided", "withdrawn"]);
    expect(late.json.detail).toContain("The user cancelled");
    expect(await t.actions(review)).toEqual(["created", "withdrawn"]);
  });

  test("voids an approval, but not one that was resumed", async () => {
    const [unclaimed, claimed] = [await t.agent.create(checkpoint()), await t.agent.create(checkpoint())];
    for (const review of [unclaimed, claimed]) ok(await t.operator.decide(review, "approve"));
    ok(await t.agent.act(unclaimed, "withdraw"));
    expect(ok(await t.agent.resume(unclaimed)).action).toBe("abort");
    ok(await t.agent.resume(claimed));
    expect(refusal(await t.agent.act(claimed, "withdraw"))).toBe("409 already_resumed");
  });
});
