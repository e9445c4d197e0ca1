// What a purge leaves of a review. Its rows stay, so that its history, its replay key and every sum over it do too.

import type { payloads } from "@/db/schema";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import { asWhole } from "@/lib/reviews/store/secrets";

/** Every column is named, so that a new one cannot be forgotten. */
export const EMPTY_PAYLOAD: Omit<typeof payloads.$inferSelect, "reviewId"> = {
  original: Buffer.alloc(0),
  payload: asWhole("{}"),
  maskedPayload: null,
  arguments: null,
  maskedArguments: null,
  inputSchema: null,
  state: null,
  outcomeData: null,
  maskedOutcomeData: null,
  replacedSummaries: null,
};

/** Takes out all that came from the payload or may quote it, and every note. */
export function remainsOf(row: ReviewRow): Partial<ReviewRow> {
  const { decision, outcome, reopening } = row;
  return {
    title: row.tool ?? `Purged ${row.kind.replace("_", " ")}`,
    summary: { text: "", source: "template", model: null },
    summaryText: "",
    searchedValues: null,
    warnings: [],
    // The ids stay, and these paths keep a secret in one of them masked.
    maskedPaths: row.maskedPaths.filter((path) => /^\/payload\/(session|task)_id$/.test(path)),
    baseline: null,
    options: [],
    maskedOptions: null,
    defaultOption: null,
    asked: { ...row.asked, authority: null, replayedIn: undefined },
    routing: { ...row.routing, reason: "", limits: undefined },
    approvals: row.approvals.map((approval) => ({ ...approval, note: null, context: null })),
    decision: decision && {
      ...decision,
      note: null,
      context: null,
      answer: null,
      option: null,
      changes: [],
      granted: decision.granted && { ...decision.granted, vary: [] },
    },
    maskedDecision: null,
    reopening: reopening && { ...reopening, note: null, stale: [] },
    outcome: outcome && { ...outcome, note: null },
    withdrawalReason: null,
    requestedBy: null,
    // No resume can free the key any more, and the agent could never ask the same thing again.
    dedupeKey: null,
  };
}
