import type { ReviewHead } from "./types";

/** The same for all calls of one model turn. A `group_id` means something only within its agent's session. */
export const turnKey = ({ id, agent, session_id, group_id }: ReviewHead): string =>
  group_id === null ? id : JSON.stringify([agent, session_id, group_id]);

/** The calls of each turn in the order they were made, at the place of the first of them in `reviews`. */
export function byTurn(reviews: ReviewHead[]): ReviewHead[][] {
  const turns = new Map<string, ReviewHead[]>();
  for (const review of reviews) {
    const turn = turns.get(turnKey(review));
    if (turn) turn.push(review);
    else turns.set(turnKey(review), [review]);
  }
  return [...turns.values()].map((turn) => turn.sort((a, b) => a.number - b.number));
}
