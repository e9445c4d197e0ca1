import { z } from "zod";
import { EVENT_TYPES } from "@/lib/events/audience";
import type { Driver, Result } from "@/lib/notifications/driver";
import { describeReply, post, type Reply } from "@/lib/notifications/post";
import { eventMessage, headMessage, type Message, messageOf } from "./message";
import { newSigningSecret, signatureHeaders } from "./sign";

const [MINUTE, HOUR] = [60_000, 3_600_000];

const HEAD_PERIODS = new Map([
  ["minute", MINUTE],
  ["hour", HOUR],
  ["day", 24 * HOUR],
]);

const settings = z.object({
  url: z.string("Enter the address to post to").max(2000),
  secret: z.string(),
  audit_heads: z.enum(["never", ...HEAD_PERIODS.keys()]).optional(),
});
type Settings = z.infer<typeof settings>;

/** Any answer but 2xx and 410 is tried again: a 401 or a 404 is often a receiver in the middle of a deployment. */
function resultOf(reply: Reply): Result {
  const error = describeReply(reply);
  if (!reply.answered) return { status: reply.refused ? "failed" : "retry", error };
  if (reply.status >= 200 && reply.status < 300) return { status: "delivered" };
  if (reply.status === 410) return { status: "failed", error, disable: true };
  return { status: "retry", error, afterMs: reply.retryAfterMs };
}

async function postMessage({ eventId, body }: Message, { url, secret }: Settings, signal: AbortSignal) {
  return resultOf(await post(url, { body, headers: signatureHeaders(secret, eventId, body), signal }));
}

export const webhook: Driver<Settings> = {
  type: "webhook",
  label: "Webhook",
  description: "Posts every change to a review as a signed event, to wake an agent or to feed another system.",
  fields: [
    // A URL often holds a token. It is no `destination`, since the signing secret is never sent.
    { name: "url", label: "URL", input: "url", placeholder: "https://agent.example.com/holdshort", secret: "entered" },
    {
      name: "secret",
      label: "Signing secret",
      hint: "The receiver checks each request against it, with any Standard Webhooks library.",
      input: "text",
      secret: "generated",
      generate: newSigningSecret,
    },
    {
      name: "audit_heads",
      label: "Send the audit history's signed head",
      hint: "Kept elsewhere, it shows if the history is ever cut short. A webhook for one agent gets none.",
      input: "select",
      initial: "never",
      choices: [
        { value: "never", label: "Never" },
        ...[...HEAD_PERIODS.keys()].map((value) => ({ value, label: `Every ${value}, if there are new rows` })),
      ],
    },
  ],
  settings,
  events: {
    types: EVENT_TYPES,
    send: async (sending) => postMessage(await eventMessage(sending), sending.settings, sending.signal),
  },
  concurrency: 32,
  digests: false,
  retryDelaysMs: [5000, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, 24 * HOUR],
  heads: {
    everyMs: ({ audit_heads }) => HEAD_PERIODS.get(String(audit_heads)),
    send: (notice, settings, signal) => postMessage(headMessage(notice), settings, signal),
  },

  async send(sending) {
    const message = messageOf(sending);
    if (!message) return { status: "skipped", reason: "This event is not for the agent to see." };
    return postMessage(message, sending.settings, sending.signal);
  },
};
