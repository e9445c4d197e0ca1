import type { z } from "zod";
import type { Caller } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { refOf } from "@/lib/base/system-actors";
import { conflict } from "@/lib/reviews/core/conflicts";
import { secretsOf } from "@/lib/reviews/core/masked-copies";
import { isSameData, maskedOutcome } from "@/lib/reviews/core/masked-outcome";
import { presentReview } from "@/lib/reviews/core/present";
import { changeReview, type Transition } from "@/lib/reviews/core/transition";
import { outcomeRequest } from "@/lib/reviews/requests";
import type { ReviewRow, StoredReview } from "@/lib/reviews/store/read-review";
import { asWhole, unmasked } from "@/lib/reviews/store/secrets";
import type { Review } from "@/lib/reviews/types";

export const resumerOf = (row: ReviewRow): string => row.handedTo ?? row.agent;

export const alreadyFinished = (row: ReviewRow) =>
  conflict(
    "already_finished",
    row,
    `The outcome of review #${row.number} is already recorded as ${row.outcome?.status}.`,
  );

export function finish(
  by: Caller,
  { row, now }: StoredReview,
  status: "succeeded" | "failed",
  note: string | null,
): Transition {
  return {
    by,
    event: { action: "review.finished", data: { status, settled: by.type === "user", note } },
    set: {
      status: "finished",
      outcome: { status, by: refOf(by), at: now.toISOString(), note },
      // Only a forwarded task still halts its sender here. Once the receiver has done it, nothing is left to stop.
      halting: row.halting && status !== "succeeded",
    },
  };
}

/** Only the attempt that won the resume can report, however late. `result` and `error` are JSON text. */
export async function reportOutcome(agent: Caller, id: string, input: z.input<typeof outcomeRequest>): Promise<Review> {
  authorize(agent, "review.resume");
  const request = parseInput(outcomeRequest, input);
  const data = { result: request.result ?? null, error: request.error ?? null };

  const finished = await changeReview(agent, id, async (review, db) => {
    const { row, payload } = review;
    if (row.attemptId === null) {
      throw conflict("not_resumed", row, `Review #${row.number} is ${row.status}. Only a resume has an outcome.`);
    }
    if (row.attemptId !== request.attempt_id || resumerOf(row) !== agent.name) {
      throw conflict("attempt_mismatch", row, `Review #${row.number} was resumed by another attempt.`);
    }
    if (row.status === "finished") {
      if (row.outcome?.status === request.status && isSameData(unmasked(payload.outcomeData), data)) return null;
      throw alreadyFinished(row);
    }
    const known = await secretsOf(db, review);
    const setPayload = { outcomeData: asWhole(data), maskedOutcomeData: await maskedOutcome(data, known) };
    return { ...finish(agent, review, request.status, null), setPayload };
  });
  return presentReview(agent, finished);
}
