import { randomUUID } from "node:crypto";
import { Webhook } from "standardwebhooks";

export const SECRET = `whsec_${Buffer.alloc(24, "test").toString("base64")}`;

/** A signed delivery, for a test that has to choose when it arrives. The handler reads the review itself. */
export function eventAbout(id, secret = SECRET) {
  const [event, now] = [randomUUID(), new Date()];
  const body = JSON.stringify({ id: event, type: "review.approved", data: { review: { id, status: "decided" } } });
  const headers = {
    "webhook-id": event,
    "webhook-timestamp": String(Math.floor(now / 1000)),
    "webhook-signature": new Webhook(secret).sign(event, now, body),
  };
  return new Request("http://127.0.0.1/webhook", { method: "POST", headers, body });
}
