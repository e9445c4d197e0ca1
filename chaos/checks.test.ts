import { expect, test } from "vitest";
import { judge } from "./checks";
import { FAULTS, SCENARIOS } from "./history";

const ARGS = '{"id":9007199254740993}';
const OPERATOR = "one@example.com";
const STEPS = [
  ["review.created", "agent"],
  ["review.approved", OPERATOR],
  ["review.resumed", "agent"],
  ["review.finished", "agent"],
];

/** One approved and finished review for each scenario. */
function soundHistory() {
  const ids = SCENARIOS.map((_, index) => `r${index}`);
  const audit = ids.flatMap((reviewId) => STEPS.map(([action, actor]) => ({ reviewId, action, actor })));
  return {
    wanted: ids.length,
    cycles: ids.map((id, index) => ({
      key: id,
      reviewId: id,
      scenario: SCENARIOS[index],
      call: { tool: "pay", arguments: ARGS },
      decisions: [{ type: "approve", by: OPERATOR, arguments: ARGS, sentAt: 1, answer: "accepted" }],
      runs: [{ attemptId: "a", tool: "pay", arguments: ARGS, at: 2, outcome: "succeeded" }],
      aborted: false,
      surprises: [],
    })),
    reviews: ids.map((id) => ({
      id,
      key: id,
      status: "finished",
      arguments: ARGS,
      decisionType: "approve",
      decidedBy: OPERATOR,
      attemptId: "a",
      outcome: "succeeded",
      abortDelivered: false,
    })),
    audit,
    notices: audit.map(({ reviewId, action }, id) => ({ id, reviewId, type: action, signed: true, bodyDigest: "d" })),
    faults: Object.fromEntries(FAULTS.map((fault) => [fault, 1])),
    recoveries: 1,
    strayPackets: 0,
    replies: { 200: 40, 503: 2 },
    chain: { whole: true, rows: 100, report: "" },
  };
}

function failedAfter(doctor) {
  const history = soundHistory();
  const [cycle] = history.cycles;
  doctor({ history, cycle, decision: cycle.decisions[0], run: cycle.runs[0], review: history.reviews[0] });
  return judge(history).flatMap(({ name, violations }) => (violations.length ? [name] : []));
}

const set = Object.assign;

test("a sound history passes, with repeated notices, refused resumes and losing decisions", () => {
  const failed = failedAfter(({ history, cycle, decision }) => {
    history.notices.push({ ...history.notices[0] });
    history.audit.push({ reviewId: "r0", action: "review.resume_refused", actor: "agent" });
    cycle.decisions.push({ ...decision, type: "reject", answer: "refused" });
  });
  expect(failed).toEqual([]);
});

test.each([
  ["lost", "a review", ({ history }) => history.reviews.shift()],
  ["lost", "a decision", ({ review }) => set(review, { decidedBy: "two@example.com" })],
  ["lost", "a digit", ({ review }) => set(review, { arguments: '{"id":9007199254740992}' })],
  ["lost", "a resume", ({ review }) => set(review, { attemptId: "b" })],
  ["lost", "an outcome", ({ review }) => set(review, { outcome: "failed" })],
  ["lost", "an abort", ({ cycle }) => set(cycle, { aborted: true })],
  ["twice", "two runs", ({ cycle, run }) => cycle.runs.push(run)],
  ["twice", "two decisions", ({ cycle, decision }) => cycle.decisions.push(decision)],
  ["twice", "two reviews for a key", ({ history, review }) => history.reviews.push({ ...review, id: "other" })],
  ["unapproved", "no decision", ({ cycle }) => cycle.decisions.pop()],
  ["unapproved", "a rejection", ({ decision }) => set(decision, { type: "reject" })],
  ["unapproved", "a refused approval", ({ decision }) => set(decision, { answer: "refused" })],
  ["unapproved", "an approval after the run", ({ decision }) => set(decision, { sentAt: 3 })],
  ["unapproved", "a rounded argument", ({ run }) => set(run, { arguments: '{"id":9007199254740992}' })],
  ["unapproved", "the arguments from before an edit", ({ decision }) => set(decision, { arguments: "{}" })],
  ["unapproved", "another tool", ({ run }) => set(run, { tool: "delete" })],
  [
    "unapproved",
    "other arguments than a rule allowed",
    ({ cycle, run }) => set(cycle, { scenario: "allowed by a rule" }) && set(run, { arguments: "{}" }),
  ],
  ["unaudited", "a missing row", ({ history }) => history.audit.splice(2, 1)],
  ["unaudited", "a doubled row", ({ history }) => history.audit.push(history.audit[3])],
  ["unaudited", "another actor", ({ history }) => set(history.audit[1], { actor: "policy" })],
  ["unaudited", "a row with no change", ({ history }) => history.reviews.pop()],
  ["undelivered", "a missing notice", ({ history }) => history.notices.pop()],
  ["undelivered", "notices out of order", ({ history }) => history.notices.reverse()],
  ["undelivered", "a notice of nothing", ({ history }) => set(history, { audit: history.audit.slice(4) })],
  ["undelivered", "a wrong signature", ({ history }) => set(history.notices[0], { signed: false })],
  ["undelivered", "a new body", ({ history }) => history.notices.push({ ...history.notices[0], bodyDigest: "e" })],
  ["tampered", "a broken chain", ({ history }) => set(history.chain, { whole: false })],
  ["tampered", "a short chain", ({ history }) => set(history.chain, { rows: 39 })],
  ["misanswered", "a hang", ({ cycle }) => cycle.surprises.push("hung")],
  ["misanswered", "a 500", ({ history }) => set(history.replies, { 500: 1 })],
  ["misanswered", "an answer lost in the pooler", ({ history }) => set(history, { strayPackets: 1 })],
  ["idle", "too few cycles", ({ history }) => set(history, { wanted: SCENARIOS.length + 1 })],
  ["idle", "an unfinished cycle", ({ run }) => set(run, { outcome: undefined })],
  ["idle", "a missing kind of cycle", ({ cycle }) => set(cycle, { scenario: "edit" })],
  ["idle", "no kill", ({ history }) => set(history.faults, { "replica killed": 0 })],
  ["idle", "a crash that PostgreSQL did not notice", ({ history }) => set(history, { recoveries: 0 })],
])("%s catches %s", (check, _what, doctor) => {
  expect(failedAfter(doctor)).toContain(check);
});

function violationsWith(check, cycles) {
  const history = soundHistory();
  history.cycles = cycles.map((fields, index) => ({ ...history.cycles[0], key: `c${index}`, batch: 0, ...fields }));
  return judge(history).find(({ name }) => name === check).violations;
}

test("a limit is held to its exact number", () => {
  const [ran, refused] = [{ scenario: "under a limit" }, { scenario: "under a limit", runs: [], aborted: true }];
  expect(violationsWith("overspent", [ran, ran, ran, refused, { ...ran, batch: 1 }])).toEqual([]);
  expect(violationsWith("overspent", [ran, ran, ran, ran])).toEqual(["batch 0: 4 calls ran under a limit of 3"]);
  expect(violationsWith("overspent", [ran, ran, refused])).toEqual([
    "batch 0: a call was refused, and only 2 of 3 ran",
  ]);
});

test("a grant is held to its session, its number and its revoke", () => {
  const [giver, passed] = [{ gave: { id: "g", revokedAt: 5 } }, { passedBy: "g", postedAt: 4 }];
  expect(violationsWith("overgranted", [giver, passed, passed])).toEqual([]);
  expect(violationsWith("overgranted", [giver, passed, passed, passed])).toEqual([
    "grant g passed 3 calls, and was given for 2",
  ]);
  expect(violationsWith("overgranted", [giver, { ...passed, postedAt: 6 }])).toEqual([
    "c1: grant g passed it after its revoke",
  ]);
  expect(violationsWith("overgranted", [giver, { ...passed, batch: 1 }])).toEqual([
    "c1: nobody gave grant g for its session",
  ]);
});
