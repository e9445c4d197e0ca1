import { randomUUID } from "node:crypto";
import { beforeEach, describe, expect, test } from "vitest";
import { listAgents } from "@/lib/agents/list-agents";
import { revokeKey } from "@/lib/agents/revoke-key";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { sweep } from "@/lib/reviews/deadlines/sweep";
import { readBody } from "@/lib/reviews/queries/read-body";
import { readQueue } from "@/lib/reviews/queries/read-queue";
import { age, agentClient, withApi } from "@/test/api";
import { call, ok, refusal } from "@/test/client";
import { incompleteTask, snapshot, toolFailure } from "@/test/payloads";

const t = withApi();
let receiver;
let place;

beforeEach(async () => {
  receiver = await agentClient();
  place = { task_id: randomUUID() };
  const rules = [
    { name: "hand on", when: { kind: "incomplete_task" }, effect: "forward", to_agent: receiver.name },
    { name: "noise", when: { kind: "tool_failure", priority: "low" }, effect: "deny" },
  ];
  await applyPolicy(COMMAND_LINE, JSON.stringify({ queues: [], rules }));
});

async function revokeKeyOf({ name }) {
  const { keys } = (await listAgents(COMMAND_LINE)).find((agent) => agent.name === name);
  await revokeKey(COMMAND_LINE, { name, keyId: keys[0].id });
}

const isHalted = async () => (await t.agent.post(call("ship", {}, place))).json.code === "task_halted";
const collect = async (review) => ok(await receiver.resume(await receiver.read(review), { attempt_id: "a" }));
const forwarded = () => t.agent.create(incompleteTask(place));

async function reported(status) {
  const review = await forwarded();
  await collect(review);
  return ok(await receiver.act(review, "outcome", { attempt_id: "a", status }));
}

async function ended(end) {
  const review = await t.agent.create(toolFailure(place));
  await end(review);
  return review;
}

describe("a halt", () => {
  test.each([
    ["is forwarded", forwarded],
    ["was forwarded and collected", async () => (await collect(await forwarded())).review],
    ["was forwarded and failed", () => reported("failed")],
    ["a rule denied", () => t.agent.create(toolFailure({ ...place, severity: "low" }))],
    ["was rejected", () => ended((review) => t.operator.decide(review, "reject"))],
    ["was withdrawn", () => ended((review) => t.agent.act(review, "withdraw"))],
    ["expired", () => ended((review) => age(review, "4 days").then(sweep))],
  ])("of a review that %s is listed, and a person lifts it", async (_, make) => {
    const { id, status } = await t.manager.read(await make());
    const listed = async () =>
      [await readQueue(t.manager.actor, { view: "halted" }), ok(await t.manager.get("/reviews?halting=true"))].map(
        ({ items }) => items.some((item) => item.id === id),
      );
    expect([await isHalted(), await listed()]).toEqual([true, [true, true]]);
    for (const client of [t.agent, t.auditor]) expect(refusal(await client.act({ id }, "lift"))).toBe("403 forbidden");

    for (const _ of ["first", "retry"]) {
      expect(ok(await t.manager.act({ id }, "lift", { note: "Checked" }))).toMatchObject({ status, halting: false });
    }
    expect([await isHalted(), await listed()]).toEqual([false, [false, false]]);
    const lifts = (await t.history({ id })).filter(({ action }) => action === "review.halt_lifted");
    expect(lifts).toMatchObject([{ actor: { name: t.manager.email }, data: { status, note: "Checked" } }]);
  });

  test("of a forwarded task ends when the receiver has succeeded", async () => {
    await reported("succeeded");
    expect(await isHalted()).toBe(false);
  });

  test("is not lifted in place of a decision, nor without the confirmation that a requeue would need", async () => {
    const review = await t.agent.create(toolFailure({ ...place, risk_level: "critical" }));
    expect(refusal(await t.operator.act(review, "lift", { confirm: true }))).toBe("409 conflict");
    ok(await t.operator.decide(review, "reject"));
    expect(refusal(await t.operator.act(review, "lift"))).toBe("422 confirmation_required");
    expect(ok(await t.operator.act(review, "lift", { confirm: true })).halting).toBe(false);
  });
});

describe("an agent with no live key", () => {
  test("is not offered for a requeue, and gets none", async () => {
    const [theirs, own] = [await t.agent.create(toolFailure(place)), await receiver.create(toolFailure())];
    await revokeKeyOf(receiver);
    for (const reply of [
      await t.operator.decide(theirs, "requeue", { context: "Go", to_agent: receiver.name }),
      await t.operator.decide(own, "requeue", { context: "Go" }),
    ]) {
      expect([refusal(reply), reply.json.detail]).toEqual([
        "422 invalid_request",
        expect.stringContaining("no live key"),
      ]);
    }
    const { agents } = await readBody(t.operator.actor, theirs.id);
    expect([agents.includes(t.other.name), agents.includes(receiver.name)]).toEqual([true, false]);
    ok(await t.operator.decide(own, "requeue", { context: "Go", to_agent: t.other.name }));
  });

  test("has nothing forwarded or released to it", async () => {
    await revokeKeyOf(receiver);
    const [task, passed] = [await forwarded(), await t.agent.create(snapshot({ to_agent: receiver.name }))];
    const reopening = { reason: "uncollected", note: `${receiver.name} has no live key` };
    for (const review of [task, passed]) {
      expect(await t.operator.read(review)).toMatchObject({ status: "pending", handed_to: null, reopening });
    }
    expect(refusal(await t.operator.decide(passed, "approve"))).toBe("422 invalid_request");
    ok(await t.operator.decide(passed, "requeue", { context: "Take it again" }));
  });
});

describe.each([
  ["a forwarded task", forwarded],
  ["a snapshot", () => t.agent.create(snapshot({ to_agent: receiver.name }))],
  [
    "a requeued task",
    () => ended((review) => t.operator.decide(review, "requeue", { context: "Go", to_agent: receiver.name })),
  ],
])("%s that was handed over", (_, handOver) => {
  test.each([
    ["a day has passed", (review) => age(review, "2 hours"), "did not collect it"],
    ["its receiver loses its key", () => revokeKeyOf(receiver), "has no live key"],
  ])("comes back to a person when %s", async (_, happen, why) => {
    const review = await handOver();
    await age(review, "23 hours").then(sweep);
    expect((await t.agent.read(review)).status).toBe("decided");
    await happen(review);
    await sweep();

    const back = await t.operator.read(review);
    expect(back).toMatchObject({ status: "pending", handed_to: null, halting: review.halting });
    expect((await t.history(review)).at(-1).data.uncollected).toContain(why);
    ok(await t.operator.decide(back, "requeue", { context: "Do it yourself" }));
    expect(ok(await t.agent.resume(review)).action).toBe("continue");
  });

  test("stays with a receiver that has collected it", async () => {
    const review = await handOver();
    await collect(review);
    await revokeKeyOf(receiver);
    await age(review, "2 days").then(sweep);
    expect((await t.agent.read(review)).status).toBe("resumed");
  });
});
