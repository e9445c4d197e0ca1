import { and, eq } from "drizzle-orm";
import { modelCalls, reviews } from "@/db/schema";
import type { CallPurpose } from "@/db/types";
import { observations } from "@/lib/base/observations";
import { runtime } from "@/lib/base/runtime";
import type { ModelSettings } from "@/lib/base/settings";
import { truncate } from "@/lib/base/text";
import type { Attempted, Call } from "./attempt";
import { promptCutWarning } from "./prompt-cut";
import type { AtVersion } from "./queue";
import type { ModelTask } from "./task";
import { type Reservation, reserveTokens, settleTokens } from "./usage";

const LONGEST_KEPT_REPLY = 20_000;

interface Occasion {
  purpose: CallPurpose;
  /** No call is made once it has been decided, or has moved past this version. */
  review?: AtVersion;
  signal?: AbortSignal;
}

const stillWaits = async ({ id, version }: AtVersion): Promise<boolean> =>
  (await runtime().db.$count(
    reviews,
    and(eq(reviews.id, id), eq(reviews.version, version), eq(reviews.status, "pending")),
  )) > 0;

const cappedCall = (attempt: number): Call => ({
  attempt,
  result: "capped",
  text: "",
  errors: [{ pointer: "", detail: "The daily token cap is reached" }],
  inputTokens: 0,
  outputTokens: 0,
  ms: 0,
});

/** `attemptTask` under the daily cap, with every call recorded. Never call it inside a transaction. */
export async function askModel<Output>(
  settings: ModelSettings,
  task: ModelTask<Output>,
  { purpose, review, signal }: Occasion,
): Promise<Attempted<Output>> {
  const { db, log } = runtime();
  const calls: Call[] = [];
  let reservation: Reservation | null = null;

  async function record(call: Call) {
    calls.push(call);
    const { text, errors: faults, promptCut, ...figures } = call;
    const errors = promptCut ? [{ pointer: "", detail: promptCutWarning(call.inputTokens) }, ...faults] : faults;
    if (promptCut)
      log.warn({ review_id: review?.id, model: settings.name, tokens: call.inputTokens }, "model.prompt_cut");
    const { name: prompt, version: promptVersion } = task.prompt;
    const facts = { ...figures, purpose, model: settings.name };
    const reply = purpose === "draft" && call.result === "invalid" ? truncate(text, LONGEST_KEPT_REPLY) : null;
    await db.insert(modelCalls).values({ ...facts, reviewId: review?.id, prompt, promptVersion, errors, reply });
    const { attempt, result, ms } = call;
    observations().emit("modelCall", { ...call, purpose });
    log.info({ review_id: review?.id, purpose, model: settings.name, attempt, result, ms }, "model.called");
  }

  // The providers' libraries are a third of the server's code, and an install without a model never needs them.
  const { attemptTask } = await import("./attempt");
  const attempted = await attemptTask(settings, task, {
    signal,
    async mayCall(tokens) {
      if (review && !(await stillWaits(review))) return false;
      reservation = await reserveTokens(tokens, settings.dailyTokens);
      if (!reservation) await record(cappedCall(calls.length + 1));
      return reservation !== null;
    },
    async onCall(call) {
      if (reservation) await settleTokens(reservation, call.inputTokens + call.outputTokens);
      await record(call);
    },
  });
  return { ...attempted, calls };
}
