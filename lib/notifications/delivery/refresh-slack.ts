import { and, eq, ne } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { deliveries } from "@/db/schema";
import { enabledChannels, type RoutedChannel } from "@/lib/notifications/channels/routes";
import { slackApp } from "@/lib/notifications/drivers/slack/app-driver";
import type { Moved } from "@/lib/reviews/core/follow-up";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import { addDeliveries } from "./deliveries";
import { latestAuditIds } from "./queue";

/** All that a message's wording and buttons depend on. What the agent does with a decision is not shown. */
const shownState = ({ status, version, queue, approvals }: ReviewRow): string =>
  [status === "resumed" || status === "finished" ? "decided" : status, version, queue, approvals.length].join();

/** The Slack apps whose message about the review, if they have one, is out of date now. */
export const slackAppsToUpdate = (channels: RoutedChannel[], { before, after }: Moved): RoutedChannel[] =>
  before && shownState(before) !== shownState(after)
    ? channels.filter(({ driver }) => driver.type === slackApp.type)
    : [];

/**
 * Updates a review's messages for the changes that need nobody's attention, such as an edit or a first approval, and
 * for those whose notice may go into a digest or to other channels. Call it after `queueNotices`.
 */
export async function queueSlackUpdates(tx: Transaction, moved: Moved): Promise<void> {
  const { after, events } = moved;
  const apps = slackAppsToUpdate(await enabledChannels(tx), moved);
  if (!apps.length) return;

  const history = await tx
    .select()
    .from(deliveries)
    .where(and(eq(deliveries.reviewId, after.id), ne(deliveries.state, "gathered")));
  const actions = events.map(({ action }) => action);
  const [auditId = null] = await latestAuditIds(tx, after, actions, 1);
  const stale = apps.filter(({ id }) => {
    const own = history.filter(({ channelId }) => channelId === id);
    const hasMessage = own.some((each) => each.auditId !== auditId);
    return hasMessage && !own.some((each) => each.auditId === auditId && each.reason === "ended");
  });
  await addDeliveries(
    tx,
    stale.map(({ id }) => ({ channelId: id, recipient: null, reason: "changed", reviewId: after.id, auditId })),
  );
}
