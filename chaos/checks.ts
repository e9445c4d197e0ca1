// Judges a history. It imports nothing of the product, so that a fault there cannot excuse itself here.
import {
  type AuditRow,
  type Cycle,
  FAULTS,
  GRANTED_CALLS,
  type History,
  LIMIT,
  type Run,
  SCENARIOS,
  type StoredReview,
} from "./history";

type Check = (history: History) => Iterable<string>;

function groupBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

/** Each review's changes, oldest first. A refused resume is audited too, but changes nothing. */
function changesByReview(audit: AuditRow[]) {
  const changes = audit.filter(({ reviewId, action }) => reviewId && action !== "review.resume_refused");
  return groupBy(changes, ({ reviewId }) => reviewId);
}

const accepted = (cycle: Cycle) => cycle.decisions.filter(({ answer }) => answer === "accepted");

function* lost({ cycles, reviews }: History) {
  const byId = new Map(reviews.map((review) => [review.id, review]));
  for (const cycle of cycles) {
    if (!cycle.reviewId) continue;
    const stored = byId.get(cycle.reviewId);
    if (!stored) {
      yield `${cycle.key}: its review is gone`;
      continue;
    }
    for (const { type, by } of accepted(cycle))
      if (stored.decisionType !== type || stored.decidedBy !== by) yield `${cycle.key}: the ${type} by ${by} is gone`;
    if (stored.arguments !== (accepted(cycle)[0] ?? cycle.call).arguments)
      yield `${cycle.key}: its stored arguments are ${stored.arguments}`;
    for (const { attemptId, outcome } of cycle.runs) {
      if (stored.attemptId !== attemptId) yield `${cycle.key}: the resume by ${attemptId} is gone`;
      if (outcome && stored.outcome !== outcome) yield `${cycle.key}: its outcome is gone`;
    }
    if (cycle.aborted && stored.status !== "rejected" && stored.status !== "expired")
      yield `${cycle.key}: the agent was told to abort, and the review is ${stored.status}`;
  }
}

function* twice({ cycles, reviews }: History) {
  for (const cycle of cycles) {
    if (cycle.runs.length > 1) yield `${cycle.key}: it ran ${cycle.runs.length} times`;
    if (accepted(cycle).length > 1) yield `${cycle.key}: ${accepted(cycle).length} decisions were accepted`;
  }
  for (const [key, same] of groupBy(reviews, ({ key }) => key))
    if (same.length > 1) yield `${key}: one key made ${same.length} reviews`;
}

function isApproved({ scenario, call, decisions, passedBy }: Cycle, run: Run): boolean {
  if (run.tool !== call.tool) return false;
  if (scenario === "allowed by a rule" || scenario === "under a limit" || passedBy)
    return run.arguments === call.arguments;
  return decisions.some(
    ({ type, answer, sentAt, arguments: decided }) =>
      type !== "reject" && answer !== "refused" && sentAt < run.at && decided === run.arguments,
  );
}

function* unapproved({ cycles }: History) {
  for (const cycle of cycles)
    for (const run of cycle.runs)
      if (!isApproved(cycle, run)) yield `${cycle.key}: nobody had approved ${run.tool} with ${run.arguments}`;
}

function* overspent({ cycles }: History) {
  const limited = cycles.filter(({ scenario }) => scenario === "under a limit");
  for (const [batch, same] of groupBy(limited, ({ batch }) => batch)) {
    const ran = same.filter(({ runs }) => runs.length).length;
    if (ran > LIMIT) yield `batch ${batch}: ${ran} calls ran under a limit of ${LIMIT}`;
    if (ran < LIMIT && same.some(({ aborted }) => aborted))
      yield `batch ${batch}: a call was refused, and only ${ran} of ${LIMIT} ran`;
  }
}

function* overgranted({ cycles }: History) {
  for (const [id, passed] of groupBy(cycles, ({ passedBy }) => passedBy)) {
    if (id === undefined) continue;
    const giver = cycles.find(({ gave }) => gave?.id === id);
    if (passed.length > GRANTED_CALLS)
      yield `grant ${id} passed ${passed.length} calls, and was given for ${GRANTED_CALLS}`;
    for (const { key, batch, postedAt } of passed) {
      if (giver?.batch !== batch) yield `${key}: nobody gave grant ${id} for its session`;
      if (postedAt > (giver?.gave?.revokedAt ?? Infinity)) yield `${key}: grant ${id} passed it after its revoke`;
    }
  }
}

const DECIDED: Record<string, string> = { approve: "approved", edit: "edited", reject: "rejected" };

/** The changes that a review must have been through to be as it is. */
const changesBehind = (review: StoredReview) =>
  [
    "review.created by agent",
    review.decisionType && `review.${DECIDED[review.decisionType]} by ${review.decidedBy}`,
    review.status === "expired" && "review.expired by timeout",
    review.abortDelivered && "review.abort_delivered by agent",
    review.attemptId && "review.resumed by agent",
    review.outcome && "review.finished by agent",
  ].filter(Boolean);

function* unaudited({ reviews, audit }: History) {
  const changes = changesByReview(audit);
  for (const review of reviews) {
    const written = (changes.get(review.id) ?? []).map(({ action, actor }) => `${action} by ${actor}`).join(", ");
    const due = changesBehind(review).join(", ");
    if (written !== due) yield `${review.key}: the audit has [${written}], and not [${due}]`;
    changes.delete(review.id);
  }
  for (const id of changes.keys()) yield `review ${id} is audited, and not stored`;
}

function* undelivered({ audit, notices }: History) {
  const firsts = [];
  for (const [id, copies] of groupBy(notices, ({ id }) => id)) {
    if (copies.some(({ signed }) => !signed)) yield `notice ${id} has a wrong signature`;
    if (new Set(copies.map(({ bodyDigest }) => bodyDigest)).size > 1) yield `notice ${id} was repeated with a new body`;
    firsts.push(...copies.slice(0, 1));
  }
  const changes = changesByReview(audit);
  const received = groupBy(firsts, ({ reviewId }): string | null => reviewId);
  for (const id of new Set([...changes.keys(), ...received.keys()])) {
    const due = (changes.get(id) ?? []).map(({ action }) => action).join(", ");
    const got = (received.get(id) ?? []).map(({ type }) => type).join(", ");
    if (got !== due) yield `review ${id}: the receiver got [${got}], and not [${due}]`;
  }
}

function* tampered({ chain, audit }: History) {
  if (!chain.whole) yield chain.report;
  else if (chain.rows < audit.length) yield `the chain holds ${chain.rows} of ${audit.length} audit rows`;
}

function* misanswered({ cycles, replies, strayPackets }: History) {
  for (const { key, surprises } of cycles) for (const surprise of surprises) yield `${key}: ${surprise}`;
  if (replies["500"]) yield `${replies["500"]} requests got 500`;
  if (strayPackets) yield `PgBouncer had no client for ${strayPackets} messages from PostgreSQL`;
}

export const isComplete = ({ runs, aborted }: Cycle): boolean => aborted || runs.some(({ outcome }) => outcome);

/** A run in which nothing happened would pass every other check. */
function* idle({ cycles, wanted, faults, recoveries }: History) {
  const complete = cycles.filter(isComplete);
  const due = Math.max(wanted, cycles.length);
  if (complete.length < due) yield `only ${complete.length} of ${due} cycles were completed`;
  for (const name of SCENARIOS)
    if (!complete.some(({ scenario }) => scenario === name)) yield `no cycle of the kind "${name}" was completed`;
  // A short run has no time for that one.
  for (const fault of FAULTS) if (!faults[fault] && fault !== "both replicas killed") yield `never happened: ${fault}`;
  if (recoveries < faults["PostgreSQL crashed"])
    yield `PostgreSQL logged ${recoveries} recoveries for ${faults["PostgreSQL crashed"]} crashes`;
}

const CHECKS = {
  lost: ["Nothing acknowledged is lost", lost],
  twice: ["Nothing runs twice", twice],
  unapproved: ["Nothing runs unapproved", unapproved],
  overspent: ["Every limit is exact", overspent],
  overgranted: ["No call outlives or outnumbers its grant", overgranted],
  unaudited: ["Every change has its audit row", unaudited],
  undelivered: ["Every notice is delivered", undelivered],
  tampered: ["The chain is whole", tampered],
  misanswered: ["Every reply is a documented one", misanswered],
  idle: ["The faults happened and the work was done", idle],
} satisfies Record<string, [claim: string, Check]>;

export interface Verdict {
  name: string;
  claim: string;
  violations: string[];
}

export const judge = (history: History): Verdict[] =>
  Object.entries(CHECKS).map(([name, [claim, check]]) => ({ name, claim, violations: [...check(history)] }));
