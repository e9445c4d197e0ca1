import { Webhook } from "standardwebhooks";
import { parseExact } from "./json.js";
import type { Actor, Review } from "./types.js";

type Carried =
  "id" | "number" | "url" | "kind" | "status" | "version" | "agent" | "handed_to" | "decision" | "tool_call";
type Ids = "session_id" | "task_id" | "correlation_id" | "group_id";

export interface WebhookEvent {
  /** The same on every retry. */
  id: string;
  /** Such as `review.approved`. */
  type: string;
  timestamp: string;
  /** Secrets in it are masked. Never run the call in an event: resume the review. */
  data: { actor: Actor; review: Pick<Review, Carried | Ids>; omitted: string[] };
}

/** Throws unless the body, exactly as it was received, was signed with this secret in the last five minutes. */
export function verifyWebhook(
  body: string,
  headers: Headers | Record<string, string | string[] | undefined>,
  secret = process.env.HOLDSHORT_WEBHOOK_SECRET,
): WebhookEvent {
  if (!secret) throw new Error("Set HOLDSHORT_WEBHOOK_SECRET, or pass the secret.");
  const entries = headers instanceof Headers ? [...headers] : Object.entries(headers);
  new Webhook(secret).verify(body, Object.fromEntries(entries.map(([name, value]) => [name, String(value)])));
  return parseExact(body) as WebhookEvent;
}
