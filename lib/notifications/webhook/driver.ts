import { z } from "zod";
import { EVENT_TYPES } from "@/lib/events/audience";
import type { Driver, Result } from "../driver";
import { describeReply, post, type Reply } from "../post";
import { messageOf } from "./message";
import { newSigningSecret, signatureHeaders } from "./sign";

const [MINUTE, HOUR] = [60_000, 3_600_000];

const settings = z.object({ url: z.string("Enter the address to post to").max(2000), secret: z.string() });

/** Any answer but 2xx and 410 is tried again: a 401 or a 404 is often a receiver in the middle of a deployment. */
function resultOf(reply: Reply): Result {
  const error = describeReply(reply);
  if (!reply.answered) return { status: reply.refused ? "failed" : "retry", error };
  if (reply.status >= 200 && reply.status < 300) return { status: "delivered" };
  if (reply.status === 410) return { status: "failed", error, disable: true };
  return { status: "retry", error, afterMs: reply.retryAfterMs };
}

export const webhook: Driver<z.infer<typeof settings>> = {
  type: "webhook",
  label: "Webhook",
  description: "Posts every change to a review as a signed event, to wake an agent or to feed another system.",
  fields: [
    { name: "url", label: "URL", input: "url", placeholder: "https://agent.example.com/holdshort" },
    {
      name: "secret",
      label: "Signing secret",
      hint: "The receiver checks each request against it, with any Standard Webhooks library.",
      input: "text",
      secret: "generated",
      generate: newSigningSecret,
    },
  ],
  settings,
  wants: EVENT_TYPES,
  digests: false,
  retryDelaysMs: [5000, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, 24 * HOUR],

  async send(sending) {
    const message = await messageOf(sending);
    if (!message) return { status: "skipped", reason: "This event is not for the agent to see." };
    const { url, secret } = sending.settings;
    const headers = signatureHeaders(secret, message.eventId, message.body);
    return resultOf(await post(url, { body: message.body, headers, signal: sending.signal }));
  },
};
