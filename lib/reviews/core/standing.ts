import type { RecordedStanding, Standing } from "@/db/types";
import type { ReviewRow } from "@/lib/reviews/store/read-review";

export const standingOf = ({ status, queue, priority, version, approvals, handedTo, draft }: ReviewRow): Standing => ({
  status,
  queue,
  priority,
  version,
  approvals: approvals.length,
  handedTo,
  drafting: draft?.status === "pending",
});

/** For the last audit row of a write. `before` is null for a new review. */
export function changeOfStanding(before: ReviewRow | null, after: Standing): RecordedStanding {
  if (!before) return { ...after, was: null };
  const differing = Object.entries(standingOf(before)).filter(([key, value]) => value !== after[key as keyof Standing]);
  return { ...after, was: Object.fromEntries(differing) };
}
