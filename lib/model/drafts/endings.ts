import type { ModelWork } from "@/lib/audit/actions/reviews";
import type { JsonObject } from "@/lib/base/json/value";
import { SYSTEM } from "@/lib/base/system-actors";
import { Findings, isFlaw } from "@/lib/payloads/fields/findings";
import { kinds, traitsOf } from "@/lib/payloads/kinds";
import { parseObject } from "@/lib/reviews/core/arguments";
import { decisionByPolicy } from "@/lib/reviews/core/by-policy";
import { stateOf, storeAndShow } from "@/lib/reviews/core/masked-copies";
import type { Transition } from "@/lib/reviews/core/transition";
import type { ReviewRow, StoredReview } from "@/lib/reviews/store/read-review";
import { unmasked } from "@/lib/reviews/store/secrets";
import { type Issue, type Kind, LEVELS, type Level, type Option } from "@/lib/reviews/types";

/** A review with a flaw is degraded, and a degraded one is never approved. */
function warned({ allowedDecisions }: ReviewRow, warnings: Issue[]) {
  const degraded = warnings.some(isFlaw);
  return { warnings, degraded, allowedDecisions: allowedDecisions.filter((type) => !(degraded && type === "approve")) };
}

function reread(kind: Kind, written: JsonObject) {
  const findings = new Findings();
  const [payload, fields] = kinds[kind].read(written, findings, false);
  return { payload, flaws: findings.issues, options: kinds[kind].offer(fields, fields.decision_options).alternatives };
}

/** A draft may mend a flaw of format, except in a snapshot, where that would let a model release it. */
function warningsLeft({ row, payload }: StoredReview): Issue[] {
  if (traitsOf(row).handsOnState || !row.degraded) return row.warnings;
  const ofFormat = new Set(
    reread(row.kind, parseObject(unmasked(payload.payload))).flaws.map(({ pointer }) => pointer),
  );
  return row.warnings.filter(({ pointer }) => !ofFormat.has(pointer));
}

/** What a time-out answers with stays as the agent worded it. */
function keepingDefault({ options, defaultOption }: ReviewRow, drafted: Option[]): Option[] {
  const kept = options.find(({ id }) => id === defaultOption);
  if (!kept) return drafted;
  return drafted.some(({ id }) => id === kept.id)
    ? drafted.map((it) => (it.id === kept.id ? kept : it))
    : [...drafted, kept];
}

/** The drafted payload takes the place of the built one. Of the routing, only the priority can change, and only up. */
export function draftDone(
  review: StoredReview,
  drafted: { payload: JsonObject; priority: Level | null },
  work: ModelWork & { attempts: number },
): Transition {
  const { row } = review;
  const { payload, flaws, ...offered } = reread(row.kind, drafted.payload);
  const options = keepingDefault(row, offered.options);
  const left = warningsLeft(review);
  const known = new Set(left.map(({ pointer }) => pointer));
  const warnings = [...left, ...flaws.filter(({ pointer }) => !known.has(pointer))];
  const shown = storeAndShow({ kind: row.kind, payload, action: null, options, warnings, state: stateOf(review) }, []);
  const priority = LEVELS.find((level) => level === row.priority || level === drafted.priority) ?? row.priority;
  const version = row.version + 1;
  const draft = { status: "done" as const, model: work.model, attempts: work.attempts };
  return {
    by: SYSTEM,
    event: { action: "review.drafted", data: { ...work, version, priority, checksum: shown.row.checksum } },
    set: { ...shown.row, ...warned(row, shown.row.warnings), options, priority, version, draft },
    setPayload: shown.payload,
    next: decisionByPolicy,
  };
}

/** The built payload stays, and so does the version. The review now needs a person. */
export function draftFailed({ row }: StoredReview, model: string, attempts: number, reason: string): Transition {
  const warning = { pointer: "", detail: `The draft failed, since ${reason}. This payload was built by code` };
  return {
    by: SYSTEM,
    event: { action: "review.draft_failed", data: { model, attempts, reason } },
    set: { ...warned(row, [...row.warnings, warning]), draft: { status: "failed", model, attempts } },
  };
}

/** The model was not asked, so the review goes on as it would without one. */
export const draftSkipped = (reason: string): Transition => ({
  by: SYSTEM,
  event: { action: "review.draft_skipped", data: { reason } },
  set: { draft: { status: "skipped", model: null, attempts: 0 } },
  next: decisionByPolicy,
});
