import { z } from "zod";
import type { UserActor } from "@/lib/base/actors";
import { isRefusal, Refusal } from "@/lib/base/errors";
import { logFailure } from "@/lib/base/log-failure";
import { runtime } from "@/lib/base/runtime";
import { recall } from "@/lib/notifications/channels/read-channels";
import { authenticateMember } from "@/lib/notifications/channels/slack-members";
import { obstacleTo } from "@/lib/notifications/drivers/slack/in-place";
import { cautionAbout } from "@/lib/reviews/bulk/cautions";
import { decide } from "@/lib/reviews/decide/decide";
import { getReview } from "@/lib/reviews/queries/get";
import { readState } from "@/lib/reviews/queries/read-state";
import { loadReview } from "@/lib/reviews/store/read-review";

const slackId = z.string().regex(/^[A-Z0-9]{1,31}$/);

/** A press of Approve or Reject. */
export const click = z.object({
  type: z.literal("block_actions"),
  team: z.object({ id: slackId }).nullish(),
  user: z.object({ id: slackId, team_id: slackId.optional() }),
  response_url: z.string(),
  actions: z.tuple([
    z.object({ action_id: z.enum(["approve", "reject"]), value: z.string().regex(/^[0-9a-f-]{36}:\d{1,9}$/) }),
  ]),
});
export type Click = z.output<typeof click>;

/** A message does not show what has come since it was posted. A rejection runs nothing, so it needs no such care. */
async function cautionFor(user: UserActor, id: string, type: "approve" | "reject"): Promise<string | null> {
  if (type === "reject") return null;
  return cautionAbout(user, await loadReview(runtime().db, user, id), await readState(user, id));
}

async function decideClick(
  { team, user: member, actions: [action] }: Click,
  channelIds: string[],
): Promise<string | null> {
  // In a shared channel, `team` can be the app's workspace though the member is from another.
  const user = await authenticateMember({ workspace_id: member.team_id ?? team?.id ?? "", member_id: member.id });
  const [id = "", shown] = action.value.split(":");
  const version = Number(shown);

  const review = await getReview(user, id);
  const messages = await Promise.all(channelIds.map((channelId) => recall(runtime().db, channelId, review.id)));
  if (!messages.some(Boolean)) throw new Refusal("forbidden", `Review #${review.number} was not posted by this app.`);

  // The call changes only with the version, and `decide` stores nothing at another version.
  if (review.version < version || (review.status === "pending" && review.version !== version)) {
    throw new Refusal("version_conflict", `Review #${review.number} has changed since that message. Read it again.`);
  }
  const obstacle =
    review.status === "pending" && ((await obstacleTo(id)) ?? (await cautionFor(user, id, action.action_id)));
  if (obstacle) throw new Refusal("forbidden", `Decide review #${review.number} in Holdshort, since ${obstacle}.`);

  const { status, number, approvals } = await decide(user, id, { type: action.action_id, version });
  if (status !== "pending") return null;
  return `Your approval counts. Review #${number} has ${approvals.by.length} of ${approvals.needed}, so it needs someone else's too.`;
}

/** Decides, and returns what only that member should be told. `channelIds` are those whose secret signed the click. */
export async function answerClick(pressed: Click, channelIds: string[]): Promise<string | null> {
  try {
    return await decideClick(pressed, channelIds);
  } catch (error) {
    if (isRefusal(error)) return `Your click decided nothing. ${error.message}`;
    logFailure("Slack click", error);
    return "Something went wrong on the server. Open the review to see whether it is decided.";
  }
}
