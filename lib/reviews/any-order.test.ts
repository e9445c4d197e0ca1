import { randomUUID } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { changeUser } from "@/lib/accounts/change-user";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { sweep } from "@/lib/reviews/deadlines/sweep";
import { readQueue } from "@/lib/reviews/queries/read-queue";
import { readState } from "@/lib/reviews/queries/read-state";
import { age, userClient, withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { incompleteTask, toolFailure } from "@/test/payloads";
import { STATUSES } from "./types";

const t = withApi();

const attempt = (review, attempt_id, version = "1") =>
  t.agent.resume(review, { attempt_id, preconditions: { row: version } });

const OPERATIONS = {
  approve: (review) => t.operator.decide(review, "approve"),
  edit: (review, n) => t.manager.decide(review, "edit", { arguments: { n } }),
  reject: (review) => t.operator.decide(review, "reject"),
  answer: (review) => t.manager.decide(review, "answer", { answer: "Do something else" }),
  revoke: (review) => t.manager.act(review, "revoke"),
  withdraw: (review) => t.agent.act(review, "withdraw"),
  resumeA: (review) => attempt(review, "resumeA"),
  resumeB: (review) => attempt(review, "resumeB"),
  resumeChanged: (review) => attempt(review, "resumeChanged", "2"),
  report: (review) => t.agent.act(review, "outcome", { attempt_id: "resumeA", status: "succeeded" }),
  timePasses: (review) => age(review, "73 hours").then(sweep),
};

/** From which statuses each audited action may happen, and where it leads. */
const MOVES = {
  "review.approved": [["pending"], "decided"],
  "review.edited": [["pending"], "decided"],
  "review.answered": [["pending"], "decided"],
  "review.rejected": [["pending"], "rejected"],
  "review.expired": [["pending"], "expired"],
  "review.escalated": [["pending"], "pending"],
  "review.revoked": [["decided", "rejected", "pending"], "pending"],
  "review.reopened": [["decided"], "pending"],
  "review.withdrawn": [["pending", "decided"], "withdrawn"],
  "review.resumed": [["decided"], "resumed"],
  "review.outcome_unknown": [["resumed"], "resumed"],
  "review.finished": [["resumed"], "finished"],
};

/** The review as the audit history alone says it is. */
function replay(history) {
  const state = { status: "pending", version: 1, n: -1, lastDecision: null };
  for (const { action, data } of history.filter((row) => row.action in MOVES)) {
    const [from, to] = MOVES[action];
    expect(from, action).toContain(state.status);
    if (to === "decided") {
      expect(data.version).toBe(state.version);
      state.lastDecision = action;
    }
    if (/edited|revoked|reopened/.test(action)) state.version++;
    if (action === "review.edited") state.n = Number(data.changes[0].after);
    if (action === "review.revoked") state.n = -1;
    state.status = to;
  }
  return state;
}

const LIKELY = ["approve", "edit", "resumeA", "resumeB", "revoke"];
const batches = fc.array(
  fc.array(fc.constantFrom(...Object.keys(OPERATIONS), ...LIKELY, ...LIKELY), { minLength: 1, maxLength: 4 }),
  {
    minLength: 2,
    maxLength: 6,
  },
);

test("no order of operations, in turn or at once, gives two runs or a change without its audit row", async () => {
  let runs = 0;
  await fc.assert(
    fc.asyncProperty(batches, fc.constantFrom("abort", "escalate"), async (plan, on_timeout) => {
      let review = await t.agent.create(call("pay", { n: -1 }, { on_timeout, preconditions: { row: "1" } }));
      const ran = new Map();
      let edits = 0;
      let audited;
      for (const batch of plan) {
        const replies = await Promise.all(batch.map((name) => OPERATIONS[name](review, edits++)));
        replies.forEach((reply, i) => {
          if (reply?.json.action === "run") ran.set(batch[i], reply.json.tool_call.arguments.n);
        });
        review = await t.agent.read(review);
        audited = replay(await t.history(review));
        expect(audited).toMatchObject({
          status: review.status,
          version: review.version,
          n: review.tool_call.arguments.n,
        });
      }
      expect(ran.size).toBeLessThanOrEqual(1);
      for (const n of ran.values()) {
        expect(["review.approved", "review.edited"]).toContain(audited.lastDecision);
        expect(n).toBe(audited.n);
        runs++;
      }
    }),
    { seed: 5, numRuns: 100 },
  );
  expect(runs).toBeGreaterThan(10);
});

const applyRules = (...rules) => applyPolicy(COMMAND_LINE, JSON.stringify({ queues: [], rules }));

test("in any order, a call runs only on two recent approvals that stand, and never against a deny rule", async () => {
  const two = { name: "two", when: { tool: "wire" }, effect: "review", approvals: 2, valid_for: "1h", deadline: "30d" };
  const people = [await userClient("manager"), await userClient("manager"), await userClient("manager")];
  const who = fc.nat(people.length - 1);
  const step = fc.oneof(
    { weight: 8, arbitrary: fc.tuple(fc.constant("approve"), who) },
    { weight: 3, arbitrary: fc.tuple(fc.constant("resume"), who) },
    { weight: 6, arbitrary: fc.tuple(fc.constantFrom("revoke", "disable", "disable", "wait", "wait", "deny"), who) },
  );
  const seen = { run: 0, withheld: 0 };
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 10 }), async (plan) => {
      await applyRules(two);
      const review = await t.agent.create(call("wire", {}));
      const approvedAt = new Map();
      const disabled = new Set();
      let minutes = 0;
      let denied = false;
      for (const [name, index] of [...plan, ["resume", 0] as const]) {
        const user = people[index];
        if (name === "approve" && !disabled.has(user)) {
          const before = (await t.history(review)).length;
          const reply = await user.decide(await t.agent.read(review), "approve");
          if (
            reply.status === 200 &&
            (await t.history(review)).slice(before).some((row) => row.actor.name === user.email)
          )
            approvedAt.set(user, minutes);
        }
        if (name === "revoke" && (await user.act(review, "revoke")).status === 200) approvedAt.delete(user);
        if (name === "disable" && !disabled.has(user)) {
          await changeUser(COMMAND_LINE, user.email, { disabled: true });
          disabled.add(user);
        }
        if (name === "wait") {
          await age(review, "40 minutes");
          minutes += 40;
        }
        if (name === "deny") {
          await applyRules({ name: "never", when: { tool: "wire" }, effect: "deny" }, two);
          denied = true;
        }
        if (name !== "resume") continue;
        const wasDecided = (await t.agent.read(review)).status === "decided";
        if ((await t.agent.resume(review)).json.action !== "run") {
          if (wasDecided) seen.withheld++;
          continue;
        }
        const standing = [...approvedAt].filter(([by, at]) => !disabled.has(by) && minutes - at < 60);
        expect([standing.length >= 2, denied]).toEqual([true, false]);
        seen.run++;
      }
      for (const user of disabled) people[people.indexOf(user)] = await userClient("manager");
    }),
    { seed: 7, numRuns: 50 },
  );
  expect(Math.min(seen.run, seen.withheld)).toBeGreaterThan(3);
});

async function asReceiver(review, act) {
  const reply = await t.other.get(`/reviews/${review.id}`);
  return reply.status === 200 && act(reply.json);
}

const report = (status) => (review) => t.other.act(review, "outcome", { attempt_id: "theirs", status });

const HANDOFF_OPERATIONS = {
  reject: (review) => t.manager.decide(review, "reject"),
  requeue: (review) => t.manager.decide(review, "requeue", { context: "Go on" }),
  handOver: (review) => t.manager.decide(review, "requeue", { context: "Go on", to_agent: t.other.name }),
  revoke: (review) => t.manager.act(review, "revoke"),
  lift: (review) => t.manager.act(review, "lift"),
  withdraw: (review) => t.agent.act(review, "withdraw"),
  resume: (review) => t.agent.resume(review),
  collect: (review) => asReceiver(review, (theirs) => t.other.resume(theirs, { attempt_id: "theirs" })),
  succeed: report("succeeded"),
  fail: report("failed"),
  timePasses: (review) => age(review, "73 hours").then(sweep),
};

test("after any order of operations, a halt is listed and a person can lift it, and its own agent never has", async () => {
  await applyRules(
    { name: "hand on", when: { kind: "incomplete_task" }, effect: "forward", to_agent: t.other.name },
    { name: "noise", when: { kind: "tool_failure", priority: "low" }, effect: "deny" },
  );
  const denied = (place) => toolFailure({ ...place, severity: "low" });
  const operation = fc.constantFrom(
    ...Object.keys(HANDOFF_OPERATIONS),
    "collect",
    "collect",
    "collect",
    "fail",
    "fail",
  );
  const plans = fc.array(fc.array(operation, { minLength: 1, maxLength: 2 }), { maxLength: 4 });
  const payloads = fc.constantFrom(incompleteTask, incompleteTask, toolFailure, denied);
  const ids = fc.subarray(["task_id", "session_id"], { minLength: 1 });
  const haltedAs = new Set();
  await fc.assert(
    fc.asyncProperty(payloads, ids, plans, async (payload, names, plan) => {
      const id = randomUUID();
      const place = Object.fromEntries(names.map((name) => [name, id]));
      const isHalted = async () =>
        (await t.agent.post(call("ship", {}, { [names.at(-1)]: id }))).json.code === "task_halted";
      let review = await t.agent.create(payload(place));
      for (const batch of plan) {
        await Promise.all(batch.map((name) => HANDOFF_OPERATIONS[name](review)));
        review = await t.agent.read(review);
      }

      if (!(await isHalted())) {
        const lifts = (await t.history(review)).filter(
          ({ action, actor, data }) =>
            (actor.type === "user" && /requeued|halt_lifted/.test(action)) ||
            (actor.name === t.other.name && data.status === "succeeded"),
        );
        expect(lifts).not.toEqual([]);
        return;
      }
      haltedAs.add(review.status);
      const pending = review.status === "pending";
      const { items } = await readQueue(t.manager.actor, { view: pending ? "open" : "halted", ...place });
      expect(items.map((item) => item.id)).toContain(review.id);
      const { can } = await readState(t.manager.actor, review.id);
      expect(pending ? can.decide.includes("requeue") : can.lift).toBe(true);
      ok(await HANDOFF_OPERATIONS[pending ? "requeue" : "lift"](review));
      expect(await isHalted()).toBe(false);
    }),
    { seed: 11, numRuns: 100 },
  );
  expect([...haltedAs].sort()).toEqual([...STATUSES].sort());
});

test("a change whose audit row cannot be written does not happen", async () => {
  const sql = runtime().db.$client;
  const [pending, approved] = [await t.agent.create(call("pay", {})), await t.agent.create(call("pay", {}))];
  ok(await t.operator.decide(approved, "approve"));
  const total = async () => (await sql`select count(*) from reviews`)[0].count;
  const before = await total();

  await sql`alter table audit add constraint broken check (false) not valid`;
  const replies = [
    await t.operator.decide(pending, "approve"),
    await t.agent.resume(approved),
    await t.agent.post(call("pay", {})),
  ];
  await sql`alter table audit drop constraint broken`;

  expect(replies.map(({ status }) => status)).toEqual([500, 500, 500]);
  expect([(await t.agent.read(pending)).status, (await t.agent.read(approved)).status]).toEqual(["pending", "decided"]);
  expect(await total()).toBe(before);
});
