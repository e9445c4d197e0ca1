import { valueAt } from "@/lib/base/json/pointer";
import { secretsInAnswer } from "@/lib/masking/answers";
import { traitsOf } from "@/lib/payloads/kinds";
import type { StoredReview } from "@/lib/reviews/store/read-review";
import { unmasked } from "@/lib/reviews/store/secrets";
import { parseObject } from "./arguments";

/** The secrets that a person gave because the agent asked for them. */
export function answeredSecrets({ row, payload }: StoredReview, answer = row.decision?.answer): string[] {
  if (!answer || !traitsOf(row).asksQuestion || row.purgedAt) return [];
  const question = valueAt(parseObject(unmasked(payload.payload)), ["clarification_needed", "question"]);
  return secretsInAnswer(typeof question === "string" ? question : row.title, answer);
}
