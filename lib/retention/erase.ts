// What a purge leaves of a review. Its rows stay, so that its history, its replay key and every sum over it do too.

import type { payloads } from "@/db/schema";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import { asWhole, shownDecision } from "@/lib/reviews/store/secrets";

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

/** Takes out all that came from the payload or may quote it. Of a decision, the note stays, masked as in the audit. */
export function erased(row: ReviewRow): Partial<ReviewRow> {
  const decision = shownDecision(row);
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
    asked: { ...row.asked, authority: null },
    routing: { ...row.routing, reason: "", limits: undefined },
    approvals: row.approvals.map((approval) => ({ ...approval, note: null, context: null })),
    decision: decision && { ...decision, context: null, answer: null, option: null, changes: [] },
    maskedDecision: null,
    reopening: row.reopening && { ...row.reopening, stale: [] },
    // No resume can free the key any more, and the agent could never ask the same thing again.
    dedupeKey: null,
  };
}
