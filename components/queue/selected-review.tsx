"use client";

import { ReviewPane } from "@/components/review/review-pane";
import { useWorkspace } from "@/components/workspace/workspace";

/** The pane fetches the review as JSON. Passed as props, a long string would lose any half emoji in it. */
export function SelectedReview() {
  const { selectedId } = useWorkspace();
  return selectedId && <ReviewPane key={selectedId} id={selectedId} />;
}
