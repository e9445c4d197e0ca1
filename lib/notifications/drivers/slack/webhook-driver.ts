import { z } from "zod";
import type { Driver } from "@/lib/notifications/driver";
import { post, resultOf } from "@/lib/notifications/post";
import type { Notice } from "@/lib/notifications/types";
import { type Message, posting } from "./blocks";
import { alertMessage, digestMessage, followUpMessage, reviewMessage, testMessage } from "./messages";
import { CONCURRENCY, RETRY_DELAYS_MS } from "./retries";

const settings = z.object({ url: z.string() });

function messageFor(notice: Notice): Message {
  if (notice.type === "test") return testMessage(notice);
  if (notice.type === "digest") return digestMessage(notice);
  if (notice.type === "alert") return alertMessage(notice);
  const { review, reason } = notice;
  if (reason === "ended" || reason === "reminder") return followUpMessage(review, reason);
  return reviewMessage(review, { reason });
}

export const slackWebhook: Driver<z.output<typeof settings>> = {
  type: "slack_webhook",
  label: "Slack webhook",
  description: "Posts each review to one Slack channel, and a short follow-up when it ends.",
  fields: [
    {
      name: "url",
      label: "Webhook URL",
      hint: "From Incoming Webhooks, in a Slack app's settings.",
      input: "url",
      placeholder: "https://hooks.slack.com/services/…",
      secret: "entered",
    },
  ],
  settings,
  concurrency: CONCURRENCY,
  digests: true,
  retryDelaysMs: RETRY_DELAYS_MS,
  async send({ settings, notice, signal }) {
    const reply = await post(settings.url, { body: JSON.stringify(posting(messageFor(notice))), signal });
    const result = resultOf(reply);
    if (result.status !== "delivered" || (reply.answered && reply.body.trim() === "ok")) return result;
    return {
      status: "failed",
      error: "The answer was not Slack's “ok”. Check that this is an incoming webhook's URL.",
    };
  },
};
