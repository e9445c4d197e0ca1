import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { sweep } from "@/lib/reviews/deadlines/sweep";
import { age, withApi } from "@/test/api";
import { ok, refusal } from "@/test/client";
import { checkpoint, snapshot, toolFailure } from "@/test/payloads";

const t = withApi();
const withDefault = { on_timeout: "default", default_option: "tonight" };

async function overdue(review) {
  await age(review, "73 hours");
  await sweep();
  return t.agent.read(review);
}

test("silence expires a review, and the agent can tell that from a rejection", async () => {
  const review = await t.agent.create(checkpoint());
  await age(review, "71 hours");
  await sweep();
  expect((await t.agent.read(review)).status).toBe("pending");
  expect(await overdue(review)).toMatchObject({ status: "expired", decision: null });
  const reply = ok(await t.agent.resume(review));
  expect([reply.action, reply.plan.new_escalation_needed]).toEqual(["abort", true]);
  expect(reply.message).toMatch(/Nobody answered.*did not run/);
  expect((await t.history(review))[1]).toMatchObject({ action: "review.expired", actor: { type: "timeout" } });
});

test("escalation moves it to the managers for the same time again, and then it expires", async () => {
  const review = await t.agent.create(checkpoint({ on_timeout: "escalate", timeout_threshold: "1h" }));
  expect(await overdue(review)).toMatchObject({ status: "pending", queue: "managers", version: 1 });
  const { at, data } = (await t.history(review))[1];
  expect(Math.round((Date.parse(data.deadline) - Date.parse(at)) / 60_000)).toBe(60);
  expect(refusal(await t.operator.decide(review, "approve"))).toBe("404 not_found");
  expect((await overdue(review)).status).toBe("expired");
  expect(await t.actions(review)).toEqual(["created", "escalated", "expired"]);
});

test("a manager can decide an escalated review", async () => {
  const review = await overdue(await t.agent.create(checkpoint({ on_timeout: "escalate" })));
  ok(await t.manager.decide(review, "approve"));
  expect(ok(await t.agent.resume(review)).action).toBe("run");
});

test("a default option answers it, and runs nothing", async () => {
  const review = await overdue(await t.agent.create(checkpoint(withDefault)));
  expect(review.decision).toMatchObject({ type: "answer", option: "tonight", by: { type: "timeout" } });
  const reply = ok(await t.agent.resume(review));
  expect([reply.action, reply.tool_call]).toEqual(["continue", undefined]);
  expect(reply.message).toMatch(/Nobody answered.*maintenance window/s);
});

test("no default applies where confirmation is needed or a task is halted", async () => {
  const task_id = randomUUID();
  const reviews = [
    await t.agent.create(checkpoint({ ...withDefault, risk_level: "high" })),
    await t.agent.create(checkpoint({ ...withDefault, task_id })),
    await t.agent.create(toolFailure({ ...withDefault, task_id, decision_options: ["tonight"] })),
    await t.agent.create(snapshot({ risk_level: "critical" })),
  ];
  for (const review of reviews) expect((await overdue(review)).status).toBe("expired");
});

test("a decision after the deadline is refused even if no sweep has run", async () => {
  const review = await t.agent.create(checkpoint());
  await age(review, "73 hours");
  const late = await t.operator.decide(review, "approve");
  expect([refusal(late), late.json.review.status]).toEqual(["409 already_decided", "expired"]);
});

test("an approval at the instant of the deadline leaves one final state and one row, 100 times", async () => {
  for (let round = 0; round < 100; round++) {
    const review = await t.agent.create(checkpoint());
    await runtime().db.$client`
      update reviews set deadline = clock_timestamp() + ${round % 10} * interval '1 ms' where id = ${review.id}`;
    const [reply] = await Promise.all([t.operator.decide(review, "approve"), sweep(), sweep()]);
    const ending = reply.status === 200 ? ["decided", "approved"] : ["expired", "expired"];
    expect([(await t.agent.read(review)).status, ...(await t.actions(review)).slice(1)]).toEqual(ending);
  }
});
