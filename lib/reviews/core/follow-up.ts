import type { Queryable, Transaction } from "@/db/client";
import type { ReviewEventBody } from "@/lib/audit/types";
import { needsModelWork, queueModelWork } from "@/lib/model/queue";
import { enabledChannels } from "@/lib/notifications/channels/routes";
import { mayNeedNotices, queueNotices } from "@/lib/notifications/delivery/queue";
import { queueSlackUpdates, slackAppsToUpdate } from "@/lib/notifications/delivery/refresh-slack";
import type { ReviewRow } from "@/lib/reviews/store/read-review";

/** All that one transaction did to a review. */
export interface Moved {
  /** Null for a new review. */
  before: ReviewRow | null;
  after: ReviewRow;
  events: ReviewEventBody[];
}

export async function mayNeedFollowUp(db: Queryable, moved: Moved): Promise<boolean> {
  const channels = await enabledChannels(db);
  return needsModelWork(moved) || mayNeedNotices(channels, moved) || slackAppsToUpdate(channels, moved).length > 0;
}

/**
 * Enqueues the work that follows a transition. It runs once in the writing transaction, after the last step, so a
 * review that the policy decides at once is never seen as pending. Nothing here may call the network.
 */
export async function followUp(tx: Transaction, moved: Moved): Promise<void> {
  await queueModelWork(tx, moved);
  await queueNotices(tx, moved);
  await queueSlackUpdates(tx, moved);
}
