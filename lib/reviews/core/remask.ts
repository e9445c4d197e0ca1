import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { desc, lt, sql } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { install, reviews } from "@/db/schema";
import { stringifyJson } from "@/lib/base/json/stringify";
import { runtime } from "@/lib/base/runtime";
import { SYSTEM } from "@/lib/base/system-actors";
import { type Masked, maskJson, maskJsonText, maskText, secretsIn } from "@/lib/masking/mask";
import { maskPayload } from "@/lib/masking/mask-payload";
import { keepMasks } from "@/lib/masking/restore";
import { parseMarked } from "@/lib/masking/schema-guide";
import { loadReview, type ReviewRow, type StoredReview } from "@/lib/reviews/store/read-review";
import { shownDecision, shownOutcome, unmasked } from "@/lib/reviews/store/secrets";
import { updateReview } from "@/lib/reviews/store/write-review";
import type { Change, Concern, Decision, JsonText, Summary } from "@/lib/reviews/types";
import { answeredSecrets } from "./answered-secrets";
import { asObject, currentSchemas, parseObject, proposalOf } from "./arguments";
import { describe, inPayload, inToolCall, maskOptions, shownNow, stateOf } from "./masked-copies";
import { maskedOutcome } from "./masked-outcome";
import { shownOption } from "./present";
import { searchedValues } from "./searched-values";

const BATCH = 100;
const RETRY_MS = 50;

/** Nothing that was masked comes into view, even if the schema that marked it is gone. */
function overEarlier(whole: JsonText, earlier: JsonText | null, fresh: Masked): Masked {
  if (earlier === null) return fresh;
  const value = parseObject(whole);
  return keepMasks(value, fresh, { whole: value, masked: parseObject(earlier) });
}

const textOf = (masked: Masked | null): JsonText | null => (masked?.paths.length ? stringifyJson(masked.value) : null);

async function maskDecision(row: ReviewRow, secrets: string[]): Promise<Decision | null> {
  const decision = shownDecision(row);
  if (!decision) return null;
  const mask = (text: string | null) => text && maskText(text, secrets);
  const maskChange = async ({ pointer, before, after }: Change) => ({
    pointer,
    before: await maskJsonText(before, secrets),
    after: await maskJsonText(after, secrets),
  });
  const masked = {
    ...decision,
    note: mask(decision.note),
    context: mask(decision.context),
    answer: mask(decision.answer),
    option: shownOption(row, row.decision?.option ?? null)?.id ?? null,
    changes: await Promise.all(decision.changes.map(maskChange)),
  };
  return isDeepStrictEqual(masked, row.decision) ? null : masked;
}

function maskSummary(summary: Summary, secrets: string[]): Summary {
  const parts = Object.entries(summary.parts ?? {}).map(([part, text]) => [part, maskText(text, secrets)]);
  // A secret may span the three parts of an excerpt, so they are masked as one.
  const concerns = summary.concerns?.map(({ text, source, excerpt }): Concern => {
    const shown = maskText(excerpt.join(""), secrets);
    return { text: maskText(text, secrets), source, excerpt: shown === excerpt.join("") ? excerpt : ["", shown, ""] };
  });
  const text = maskText(summary.text, secrets);
  return { ...summary, text, parts: summary.parts && Object.fromEntries(parts), ...(concerns && { concerns }) };
}

/** The review with today's masks in every copy that is made for others to read. */
async function remasked(db: Queryable, review: StoredReview): Promise<StoredReview> {
  const { row, payload: stored } = review;
  const schemas = parseMarked(await currentSchemas(db, review));
  const { payload: value, ...found } = maskPayload(
    parseObject(unmasked(stored.payload)),
    schemas,
    secretsIn(stateOf(review)),
  );
  const whole = overEarlier(unmasked(stored.payload), stored.maskedPayload, { value, ...found });
  const args = unmasked(stored.arguments);
  const call = args
    ? overEarlier(args, stored.maskedArguments, maskJson(parseObject(args), { schemas, known: found.secrets }))
    : null;
  const secrets = [...answeredSecrets(review), ...found.secrets, ...(call?.secrets ?? [])];
  const outcome = shownOutcome(stored);
  const payload = {
    ...stored,
    maskedPayload: textOf(whole),
    maskedArguments: textOf(call),
    maskedOutcomeData: (outcome && (await maskedOutcome(outcome, secrets))) ?? stored.maskedOutcomeData,
  };

  const next = { ...row, maskedOptions: maskOptions(row.options, secrets) ?? row.maskedOptions };
  next.maskedDecision = await maskDecision(next, secrets);
  next.searchedValues = call && searchedValues(call.value, proposalOf(asObject(whole.value)));
  if (payload.maskedPayload !== stored.maskedPayload || payload.maskedArguments !== stored.maskedArguments) {
    const { title, summary } = describe(row.kind, shownNow({ ...review, payload }));
    next.title = title;
    next.summary = row.summary.source === "model" ? maskSummary(row.summary, secrets) : summary;
    next.maskedPaths = [...(call?.paths ?? []).map(inToolCall), ...whole.paths.map(inPayload)];
  }
  return { ...review, row: next, payload };
}

/** Only copies change, and nothing that was posted or decided, so there is no audit row. */
async function remask(db: Queryable, id: string): Promise<void> {
  for (;;) {
    const read = await loadReview(db, SYSTEM, id);
    if (read.row.purgedAt) return;
    const after = await remasked(db, read);
    if (isDeepStrictEqual(after, read) || (await updateReview(db, read, after, []))) return;
    await delay(RETRY_MS);
  }
}

/**
 * Gives today's masks to the reviews that an earlier release stored, and makes their values searchable, newest first.
 * It goes on where it stopped.
 */
export async function remaskStored(stopping?: AbortSignal): Promise<void> {
  const { db } = runtime();
  while (!stopping?.aborted) {
    const [progress] = await db.select({ from: install.remaskedFrom }).from(install);
    if (!progress || progress.from === 0) return;
    const batch = await db
      .select({ id: reviews.id, number: reviews.number })
      .from(reviews)
      .where(progress.from === null ? undefined : lt(reviews.number, progress.from))
      .orderBy(desc(reviews.number))
      .limit(BATCH);
    for (const { id } of batch) {
      if (stopping?.aborted) return;
      await remask(db, id);
    }
    // Another replica may have got further meanwhile, or a restore may have called for a new start.
    await db
      .update(install)
      .set({ remaskedFrom: batch.at(-1)?.number ?? 0 })
      .where(sql`${install.remaskedFrom} is not distinct from ${progress.from}`);
  }
}
