import type { ReviewHead } from "./types";

/** The same for all calls of one model turn. A `group_id` means something only within its agent's session. */
export const turnKey = ({ id, agent, session_id, group_id }: ReviewHead): string =>
  group_id === null ? id : JSON.stringify([agent, session_id, group_id]);

/** A session id means something only for its agent. Without one, a review is alone with its turn. */
const sessionKey = (review: ReviewHead): string =>
  review.session_id === null ? turnKey(review) : JSON.stringify([review.agent, review.session_id]);

/** Each group in the order its reviews were made, at the place of the first of them in `reviews`. */
function groupBy(reviews: ReviewHead[], keyOf: (review: ReviewHead) => string): ReviewHead[][] {
  const groups = new Map<string, ReviewHead[]>();
  for (const review of reviews) {
    const group = groups.get(keyOf(review));
    if (group) group.push(review);
    else groups.set(keyOf(review), [review]);
  }
  return [...groups.values()].map((group) => group.sort((a, b) => a.number - b.number));
}

export const byTurn = (reviews: ReviewHead[]): ReviewHead[][] => groupBy(reviews, turnKey);

export const bySession = (reviews: ReviewHead[]): ReviewHead[][] => groupBy(reviews, sessionKey);
