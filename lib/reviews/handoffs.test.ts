import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { sweep } from "@/lib/reviews/deadlines/sweep";
import { readQueue } from "@/lib/reviews/queries/read-queue";
import { readState } from "@/lib/reviews/queries/read-state";
import { age, withApi } from "@/test/api";
import { call, ok, refusal } from "@/test/client";
import { clarification, incompleteTask, snapshot, toolFailure } from "@/test/payloads";

const t = withApi();

describe("a halt", () => {
  test("stops new checkpoints and unclaimed runs of its task, and no others", async () => {
    const place = { task_id: randomUUID(), session_id: randomUUID() };
    const earlier = call("ship", {}, { ...place, checkpoint_id: "1" });
    const approved = await t.agent.create(earlier);
    ok(await t.operator.decide(approved, "approve"));
    const failure = await t.agent.create(toolFailure(place));

    for (const reply of [await t.agent.post(call("ship", {}, place)), await t.agent.resume(approved)]) {
      expect([refusal(reply), reply.json.halted_by]).toEqual(["409 task_halted", failure.id]);
    }
    expect((await readState(t.operator.actor, approved.id)).other_halts[0].id).toBe(failure.id);
    expect(ok(await t.agent.post(earlier)).id).toBe(approved.id);
    await t.agent.create(call("ship", {}, { ...place, task_id: "another" }));
    await t.agent.create(clarification(place));
    await t.other.create(call("ship", {}, place));

    ok(await t.operator.decide(failure, "answer", { answer: "Uploaded by hand" }));
    expect(ok(await t.agent.resume(failure)).message).toMatch(/by hand.*Uploaded by hand/s);
    expect(ok(await t.agent.resume(approved)).action).toBe("run");
  });

  test("from a queue that the operator may not see gives them only its number", async () => {
    const place = { task_id: randomUUID() };
    const approved = await t.agent.create(call("ship", {}, place));
    ok(await t.operator.decide(approved, "approve"));
    const failure = await t.agent.create(toolFailure(place));
    ok(await t.manager.act(failure, "move", { queue: "managers" }));
    expect(refusal(await t.agent.resume(approved))).toBe("409 task_halted");

    const state = await readState(t.operator.actor, approved.id);
    expect(state.other_halts).toEqual([{ id: null, number: failure.number }]);
    expect(JSON.stringify(state)).not.toContain(failure.id);
    expect((await readState(t.manager.actor, approved.id)).other_halts[0].id).toBe(failure.id);
  });

  test("covers the session when there is no task", async () => {
    const session_id = randomUUID();
    await t.agent.create(incompleteTask({ session_id }));
    expect(refusal(await t.agent.post(call("ship", {}, { session_id, task_id: "any" })))).toBe("409 task_halted");
  });

  test("of a task stops the calls that name only its session", async () => {
    const session_id = randomUUID();
    const approved = await t.agent.create(call("ship", {}, { session_id }));
    ok(await t.operator.decide(approved, "approve"));
    const failure = await t.agent.create(toolFailure({ session_id, task_id: randomUUID() }));

    for (const reply of [await t.agent.post(call("ship", {}, { session_id })), await t.agent.resume(approved)]) {
      expect([refusal(reply), reply.json.halted_by]).toEqual(["409 task_halted", failure.id]);
    }
    for (const task_id of [null, ""]) {
      expect((await t.agent.post(call("ship", {}, { session_id, task_id }))).status).toBeGreaterThan(400);
    }
    await t.agent.create(call("ship", {}, { session_id, task_id: "another" }));
    await t.agent.create(call("ship", {}, { session_id: "another" }));
    await t.other.create(call("ship", {}, { session_id }));

    ok(await t.operator.decide(failure, "requeue", { context: "Mended" }));
    expect(ok(await t.agent.resume(approved)).action).toBe("run");
  });

  test.each([
    ["rejection", (review) => t.operator.decide(review, "reject")],
    ["withdrawal", (review) => t.agent.act(review, "withdraw")],
    ["expiry", (review) => age(review, "4 days").then(sweep)],
  ])("outlasts %s, until a person reopens and requeues", async (_, end) => {
    const place = { task_id: randomUUID() };
    const failure = await t.agent.create(toolFailure(place));
    await end(failure);
    expect(ok(await t.agent.resume(failure)).action).toBe("abort");
    expect(refusal(await t.agent.post(call("ship", {}, place)))).toBe("409 task_halted");
    expect((await readQueue(t.operator.actor, { view: "halted" })).items.map(({ id }) => id)).toEqual([failure.id]);

    const reopened = ok(await t.operator.act(failure, "revoke"));
    ok(await t.operator.decide(reopened, "requeue", { context: "The bank is back" }));
    const reply = ok(await t.agent.resume(failure));
    expect([reply.action, reply.plan.resume_action]).toEqual(["continue", expect.stringContaining("Upload batch-3")]);
    expect(reply.message).toContain("The bank is back");
    await t.agent.create(call("ship", {}, place));
  });

  test("comes back when the sender withdraws a task that was handed to another agent", async () => {
    const place = { task_id: randomUUID() };
    const task = await t.agent.create(incompleteTask(place));
    ok(await t.operator.decide(task, "requeue", { context: "Go", to_agent: t.other.name }));
    ok(await t.agent.act(task, "withdraw"));
    expect(refusal(await t.agent.post(call("ship", {}, place)))).toBe("409 task_halted");
    ok(await t.operator.decide(ok(await t.operator.act(task, "revoke")), "answer", { answer: "Done" }));
  });

  test("comes back when the requeue is revoked", async () => {
    const place = { task_id: randomUUID() };
    const failure = await t.agent.create(toolFailure(place));
    ok(await t.operator.decide(failure, "requeue", { context: "Go" }));
    ok(await t.operator.act(failure, "revoke"));
    expect(refusal(await t.agent.post(call("ship", {}, place)))).toBe("409 task_halted");
  });
});

test("a task that is requeued to another agent goes on there alone", async () => {
  const review = await t.agent.create(incompleteTask({ state: { page: 3 } }));
  expect(refusal(await t.other.get(`/reviews/${review.id}`))).toBe("404 not_found");
  ok(await t.operator.decide(review, "requeue", { context: "More time", to_agent: t.other.name }));
  expect(ok(await t.agent.resume(review))).toMatchObject({ action: "abort", handed_to: t.other.name });

  const [theirs] = ok(await t.other.get("/reviews?to=me&status=decided")).items;
  expect(theirs.id).toBe(review.id);
  expect(refusal(await t.other.resume(review))).toBe("403 invalid_resume_token");
  expect(refusal(await t.other.act(theirs, "withdraw"))).toBe("403 forbidden");
  expect(ok(await t.other.resume(theirs, { attempt_id: "a" }))).toMatchObject({
    action: "continue",
    state: { page: 3 },
  });
  const report = { attempt_id: "a", status: "succeeded" };
  expect(refusal(await t.agent.act(review, "outcome", report))).toBe("409 attempt_mismatch");
  ok(await t.other.act(theirs, "outcome", report));
  expect(ok(await t.agent.resume(review)).action).toBe("abort");
});

test.each(["STEP_BUDGET_EXHAUSTED", "TOOL_FAILURE", "CAPABILITY_GAP", "TIMEOUT"])(
  "a task that ended in %s is halted, requeued, and goes on from its record",
  async (termination_reason) => {
    const place = { task_id: randomUUID() };
    const progress = { completed_steps: ["Read the file"], remaining_steps: ["Write the rows"] };
    const raw = { ...progress, termination_reason, current_state_snapshot: { row: 50 } };
    const review = await t.agent.create({ kind: "incomplete_task", ...place, raw });
    expect(review).toMatchObject({ status: "pending", degraded: false });
    expect(refusal(await t.agent.post(call("write", {}, place)))).toBe("409 task_halted");

    ok(await t.operator.decide(review, "requeue", { context: "Use the replica" }));
    const { action, prompt } = ok(await t.agent.resume(review));
    expect(action).toBe("continue");
    expect(prompt).toMatch(/Use the replica.*"done":\["Read the file.*"resume_point":"Write the rows".*"row":50/s);
    await t.agent.create(call("write", {}, place));
  },
);

test("a clarification is answered by picking a candidate", async () => {
  const review = await t.agent.create(clarification());
  ok(await t.operator.decide(review, "answer", { option: review.options[1].id }));
  expect(ok(await t.agent.resume(review)).message).toContain("Calendar: January to March");
});

test("a garbled handoff is kept for a person, and still halts its task", async () => {
  const task_id = randomUUID();
  const review = await t.agent.create({ handoff_type: "TOOL_FAILURE", task_id, failed_tool: 7, extra: "kept" });
  expect(review).toMatchObject({ status: "pending", degraded: true, halting: true, payload: { extra: "kept" } });
  ok(await t.operator.decide(review, "requeue", { context: "Try again" }));
  expect(ok(await t.agent.resume(review)).action).toBe("continue");
});

describe("a snapshot", () => {
  test("that is sound passes by policy, and is listed by its session", async () => {
    const session_id = randomUUID();
    const first = await t.agent.create(snapshot({ session_id, to_agent: t.other.name }));
    const second = await t.agent.create(snapshot({ session_id }));
    expect(first).toMatchObject({ status: "decided", handed_to: t.other.name, decision: { by: { type: "policy" } } });
    expect(await t.actions(first)).toEqual(["created", "approved"]);
    const listed = ok(await t.auditor.get(`/reviews?kind=snapshot&session_id=${session_id}`)).items;
    expect(listed.map(({ id }) => id)).toEqual([second.id, first.id]);

    const theirs = await t.other.read(first);
    expect(refusal(await t.other.resume(theirs, { checksum: "sha256:00" }))).toBe("422 checksum_mismatch");
    expect(ok(await t.other.resume(theirs)).action).toBe("continue");
    expect(ok(await t.agent.resume(second)).action).toBe("continue");
  });

  test("of high risk waits for a person, cannot be edited, and is released against its checksum", async () => {
    const review = await t.agent.create(snapshot({ risk_level: "high", to_agent: t.other.name }));
    expect(refusal(await t.other.get(`/reviews/${review.id}`))).toBe("404 not_found");
    expect(refusal(await t.operator.decide(review, "edit", { arguments: {} }))).toBe("422 decision_not_allowed");
    ok(await t.operator.decide(review, "approve", { confirm: true }));
    const theirs = await t.other.read(review);
    expect(refusal(await t.other.resume(theirs))).toBe("422 checksum_mismatch");
    expect(ok(await t.other.resume(theirs, { checksum: review.checksum })).review.checksum).toBe(review.checksum);
  });

  test.each([
    ["a dangling reference", { errors_and_warnings: [{ severity: "info", message: "?", related_action_id: "gone" }] }],
    ["a receiver that does not exist", { to_agent: "nobody" }],
  ])("with %s can never be approved, only returned to its sender", async (_, fault) => {
    const review = await t.agent.create(snapshot({ to_agent: t.other.name, ...fault }));
    expect(review).toMatchObject({ status: "pending", degraded: true });
    expect(refusal(await t.manager.decide(review, "approve"))).toBe("422 decision_not_allowed");
    const requeue = (rest) => t.manager.decide(review, "requeue", { context: "Take it again", ...rest });
    expect(refusal(await requeue({ to_agent: t.other.name }))).toBe("422 invalid_request");
    ok(await requeue());
    expect(ok(await t.agent.resume(review)).action).toBe("continue");
    expect(refusal(await t.other.get(`/reviews/${review.id}`))).toBe("404 not_found");
  });
});
