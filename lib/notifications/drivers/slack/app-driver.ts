import type { Driver, Result, Sending } from "@/lib/notifications/driver";
import type { ReviewNotice } from "@/lib/notifications/types";
import { type Message, posting } from "./blocks";
import { offerFor } from "./in-place";
import { alertMessage, digestMessage, followUpMessage, reviewMessage, testMessage } from "./messages";
import { CONCURRENCY, RETRY_DELAYS_MS } from "./retries";
import { type AppSettings, appSettings, callSlack, type Posted } from "./web-api";

type AppSending = Sending<AppSettings, Posted>;

/** The message was deleted, or is no longer this app's to change. */
const OUT_OF_REACH = new Set([
  "message_not_found",
  "cant_update_message",
  "edit_window_closed",
  "channel_not_found",
  "is_inactive",
]);

async function postMessage(sending: AppSending, message: Message, where = {}): Promise<Result<Posted>> {
  const args = { channel: sending.settings.conversation, ...posting(message), ...where };
  return (await callSlack(sending, "chat.postMessage", args)).result;
}

/** Posts a message that is never updated, so its place is not kept. */
async function postAside(sending: AppSending, message: Message, where = {}): Promise<Result> {
  return { ...(await postMessage(sending, message, where)), memory: undefined };
}

async function sendReview(sending: AppSending, { review, reason }: ReviewNotice): Promise<Result<Posted>> {
  const { memory, settings } = sending;
  const mayDecide = settings.signing_secret !== undefined && review.status === "pending";
  const buttons = mayDecide ? await offerFor(review.id) : undefined;
  const isNews = reason !== "ended" && reason !== "changed";

  if (memory) {
    // An update takes no `unfurl_links`, so its text holds nothing of the agent's.
    const update = {
      ...memory,
      ...reviewMessage(review, { buttons }),
      text: `Review #${review.number}`,
      parse: "none",
    };
    const { result, code = "" } = await callSlack(sending, "chat.update", update);
    if (!OUT_OF_REACH.has(code)) {
      if (result.status !== "delivered" || !isNews || reason === "arrived") return result;
      // An update notifies nobody.
      const thread = { channel: memory.channel, thread_ts: memory.ts, reply_broadcast: true };
      return postAside(sending, followUpMessage(review, reason), thread);
    }
  }
  if (isNews) return postMessage(sending, reviewMessage(review, { reason, buttons }));
  if (reason === "ended") return postAside(sending, followUpMessage(review, reason));
  return { status: "skipped", reason: "There is no message to update." };
}

export const slackApp: Driver<AppSettings, Posted> = {
  type: "slack_app",
  label: "Slack app",
  description: "Posts each review, keeps the message up to date, and can offer Approve and Reject.",
  fields: [
    {
      name: "bot_token",
      label: "Bot token",
      hint: "Settings, Slack has a manifest that creates the app. The token is under its OAuth & Permissions.",
      input: "text",
      placeholder: "xoxb-…",
      secret: "entered",
    },
    {
      name: "conversation",
      label: "Slack channel",
      hint: "Its ID, from the bottom of the channel's details. Invite the app to it.",
      input: "text",
      placeholder: "C0123ABCD",
    },
    {
      name: "signing_secret",
      label: "Signing secret",
      hint: "From the app's Basic Information. With it, linked members can approve and reject in Slack.",
      input: "text",
      optional: true,
      secret: "entered",
    },
    {
      name: "api_url",
      label: "API address",
      hint: "For GovSlack: https://slack-gov.com/api",
      input: "url",
      initial: "https://slack.com/api",
      destination: true,
    },
  ],
  settings: appSettings,
  updatesMessages: true,
  concurrency: CONCURRENCY,
  digests: true,
  retryDelaysMs: RETRY_DELAYS_MS,
  send(sending) {
    const { notice } = sending;
    if (notice.type === "review") return sendReview(sending, notice);
    if (notice.type === "alert") return postAside(sending, alertMessage(notice));
    return postAside(sending, notice.type === "test" ? testMessage(notice) : digestMessage(notice));
  },
};
