import type { CallPurpose, CallResult, Issue } from "@/db/types";

/** A reply that failed validation, kept for inspection. */
export interface RefusedReply {
  id: number;
  attempt: number;
  reply: string;
  errors: Issue[];
}

export interface RecordedCall {
  id: number;
  at: string;
  review: { id: string; number: number } | null;
  purpose: CallPurpose;
  model: string;
  prompt: string;
  promptVersion: number;
  attempt: number;
  result: CallResult;
  inputTokens: number;
  outputTokens: number;
  ms: number;
  errors: Issue[];
}

/** Of the times that the model was asked, how many ended in each way. */
export interface Validity {
  purpose: CallPurpose;
  asked: number;
  validAtOnce: number;
  repaired: number;
  unanswered: number;
  medianMs: number;
}

/** What the settings page shows. It never holds the key. */
export interface ModelState {
  name: string;
  url: string;
  hasKey: boolean;
  timeLimitMs: number;
  concurrency: number;
  dailyTokens: number;
  tokensToday: number;
  /** Over the last seven days. */
  validity: Validity[];
  /** Newest first. */
  calls: RecordedCall[];
  lastError: RecordedCall | null;
}

export interface TestResult {
  result: CallResult;
  attempts: number;
  ms: number;
  errors: Issue[];
  summary: string | null;
}
