import { countedAs, type ReviewHead } from "@/lib/reviews/types";

const DECISIONS = { approve: "approved", edit: "edited", answer: "answered", reject: "rejected" };
const OUTCOMES = { succeeded: "succeeded", failed: "failed", unknown: "unknown" };

const counted = (words: Record<string, string>, values: (string | undefined)[]) =>
  Object.entries(words)
    .map(([value, word]) => ({ word, count: values.filter((each) => each === value).length }))
    .filter(({ count }) => count > 0)
    .map(({ word, count }) => `${count}\u00a0${word}`)
    .join(", ");

/** How earlier calls were decided, and how they ended: "3 approved, 1 rejected" and "2 succeeded, 1 failed". */
export const tallyOf = (reviews: ReviewHead[]) => ({
  decided: counted(
    DECISIONS,
    reviews.map(({ decision }) => (decision ? countedAs(decision) : undefined)),
  ),
  ended: counted(
    OUTCOMES,
    reviews.map(({ outcome }) => outcome?.status),
  ),
});
