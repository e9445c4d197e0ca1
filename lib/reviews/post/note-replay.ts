import { runtime } from "@/lib/base/runtime";
import type { Reading } from "@/lib/payloads/kinds/reading";
import { placesOf } from "@/lib/reviews/core/halts";
import type { ReadReview } from "@/lib/reviews/store/read-review";
import { updateReview } from "@/lib/reviews/store/write-review";

/** Each costs the resume a look-up. The latest are kept, since one of those will resume. */
const MAX_PLACES = 20;

/**
 * A task or session that replays a call may be the one that resumes it, so its halts count from now on. Nothing that was
 * posted or decided changes, so there is no audit row. False if the review was written meanwhile.
 */
export async function noteReplay(first: ReadReview, { envelope: { taskId, sessionId } }: Reading): Promise<boolean> {
  const { row } = first;
  const mayRun = row.tool !== null && (row.status === "pending" || row.status === "decided");
  const isKnown = placesOf(row).some((place) => place.taskId === taskId && place.sessionId === sessionId);
  if (!mayRun || isKnown || (taskId ?? sessionId) === null) return true;
  const replayedIn = [...(row.asked.replayedIn ?? []), { taskId, sessionId }].slice(-MAX_PLACES);
  return updateReview(runtime().db, first, { ...first, row: { ...row, asked: { ...row.asked, replayedIn } } }, []);
}
