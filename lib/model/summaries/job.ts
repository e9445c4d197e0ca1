import { randomUUID } from "node:crypto";
import { runtime } from "@/lib/base/runtime";
import type { ModelSettings } from "@/lib/base/settings";
import { SYSTEM } from "@/lib/base/system-actors";
import type { Job } from "@/lib/jobs/enqueue";
import { maskText } from "@/lib/masking/mask";
import { askModel } from "@/lib/model/ask";
import { type AtVersion, SUMMARY_JOB } from "@/lib/model/queue";
import { isAsProposed } from "@/lib/reviews/core/arguments";
import { giveWayFor } from "@/lib/reviews/core/give-way-for";
import { guidanceFor } from "@/lib/reviews/core/guidance";
import { secretsOf, shownNow } from "@/lib/reviews/core/masked-copies";
import { changeReview } from "@/lib/reviews/core/transition";
import { withReplaced } from "@/lib/reviews/decide/summary-seen";
import { loadReview, type ReviewRow, type StoredReview } from "@/lib/reviews/store/read-review";
import type { Summary } from "@/lib/reviews/types";
import { findTool } from "@/lib/tools/find";
import { summaryTask, summaryText } from "./task";

async function taskFor(review: StoredReview) {
  const { db } = runtime();
  const { kind, risk, allowedDecisions, agent, tool } = review.row;
  const description = tool === null ? null : (await findTool(db, agent, tool)).tool?.description;
  const toolDescription = description ? maskText(description, await secretsOf(db, review)) : null;
  const guidance = await guidanceFor(db, review.row.routing);
  await giveWayFor(review);
  const isEdited = tool !== null && review.row.version > 1 && !isAsProposed(review);
  await giveWayFor(review);
  const payload = shownNow(review);
  await giveWayFor(review);
  return summaryTask({ kind, payload, risk, toolDescription, allowedDecisions, guidance, isEdited });
}

/** Puts the model's summary in the template's place. If the model fails, the summary that is there stays. */
export const summaryJob = (model: ModelSettings): Job<AtVersion> => ({
  name: SUMMARY_JOB,
  async run(wanted, signal) {
    const isWanted = (row: ReviewRow) => row.status === "pending" && row.version === wanted.version;
    const read = await loadReview(runtime().db, SYSTEM, wanted.id);
    if (!isWanted(read.row)) return;
    const task = await taskFor(read);
    const { output, calls } = await askModel(model, task, { purpose: "summary", review: wanted, signal });
    if (!output) return;

    const id = randomUUID();
    const { trimmed, prompt } = task;
    const { concerns: _raised, ...parts } = output;
    const { concerns, unverified } = task.concernsOf(output);
    const summary: Summary = {
      text: summaryText(parts, concerns),
      source: "model",
      model: model.name,
      id,
      parts,
      trimmed,
      concerns,
      ...(unverified > 0 && { unverified_concerns: unverified }),
      ...(calls.at(-1)?.promptCut && { prompt_cut: true }),
    };
    await changeReview(SYSTEM, wanted.id, (review) => {
      if (!isWanted(review.row)) return null;
      const written = { model: model.name, prompt: prompt.name, prompt_version: prompt.version, trimmed };
      return {
        by: SYSTEM,
        event: { action: "review.summarized", data: { ...written, version: wanted.version, summary_id: id } },
        set: { summary },
        setPayload: { replacedSummaries: withReplaced(review) },
      };
    });
  },
});
