import type { CallResult } from "@/db/types";
import { runtime } from "@/lib/base/runtime";
import type { ModelSettings } from "@/lib/base/settings";
import { SYSTEM } from "@/lib/base/system-actors";
import type { Job } from "@/lib/jobs/enqueue";
import { askModel } from "@/lib/model/ask";
import { DRAFT_JOB } from "@/lib/model/queue";
import { parseObject } from "@/lib/reviews/core/arguments";
import { guidanceFor } from "@/lib/reviews/core/guidance";
import { shownNow } from "@/lib/reviews/core/masked-copies";
import { changeReview } from "@/lib/reviews/core/transition";
import { loadReview } from "@/lib/reviews/store/read-review";
import { unmasked } from "@/lib/reviews/store/secrets";
import { draftDone, draftFailed, draftSkipped } from "./endings";
import { applyDraft, draftTask } from "./task";

function reasonFor(result: CallResult | undefined): string {
  if (result === "capped") return "the daily token cap is reached";
  if (result === "timeout") return "the model did not reply in time";
  return result === "invalid" ? "neither of the model's replies passed validation" : "the call to the model failed";
}

/** Ends a pending draft, one way or another. */
export const draftJob = (model: ModelSettings): Job<{ id: string }> => ({
  name: DRAFT_JOB,
  async run({ id }, signal) {
    const read = await loadReview(runtime().db, SYSTEM, id);
    const { kind, risk, version, draft } = read.row;
    if (draft?.status !== "pending") return;
    const guidance = await guidanceFor(runtime().db, read.row.routing);
    const task = draftTask({ kind, maskedPayload: shownNow(read), risk, guidance });
    const { output, attempts, calls } = await askModel(model, task, {
      purpose: "draft",
      review: { id, version },
      signal,
    });

    await changeReview(SYSTEM, id, (review) => {
      if (review.row.draft?.status !== "pending") return null;
      if (output) {
        const { prompt, trimmed } = task;
        const work = { model: model.name, prompt: prompt.name, prompt_version: prompt.version, trimmed, attempts };
        return draftDone(review, applyDraft(kind, parseObject(unmasked(review.payload.payload)), output), work);
      }
      const reason = reasonFor(calls.at(-1)?.result);
      return attempts === 0 ? draftSkipped(reason) : draftFailed(review, model.name, attempts, reason);
    });
  },
});
