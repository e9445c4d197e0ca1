import fc from "fast-check";
import { expect, test } from "vitest";
import { runtime } from "@/lib/runtime";
import { age, withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { sweep } from "./sweep";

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
  "review.revoked": [["decided"], "pending"],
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
