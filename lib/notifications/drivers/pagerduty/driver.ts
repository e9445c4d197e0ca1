import { z } from "zod";
import type { Driver, Result, Sending } from "@/lib/notifications/driver";
import { post, resultOf } from "@/lib/notifications/post";
import { alertTrigger, resolve, reviewTrigger, testTrigger } from "./events";

const settings = z.object({
  routing_key: z.string().regex(/^[A-Za-z0-9]{32}$/, "An integration key has 32 letters and digits"),
  url: z.string(),
  health_alerts: z.boolean().optional(),
});
type Settings = z.output<typeof settings>;

async function enqueue({ settings, signal }: Sending<Settings, never>, event: object): Promise<Result> {
  const reply = await post(settings.url, {
    body: JSON.stringify({ routing_key: settings.routing_key, ...event }),
    signal,
  });
  const result = resultOf(reply);
  if (result.status !== "delivered" || (reply.answered && reply.status === 202)) return result;
  return { status: "failed", error: "The answer was not PagerDuty's 202. Check the Events API address." };
}

async function send(sending: Sending<Settings, never>): Promise<Result> {
  const { notice, deliveryId } = sending;
  if (notice.type === "digest") return { status: "skipped", reason: "Each review has an alert of its own." };
  if (notice.type === "test") {
    const key = `holdshort-test-${deliveryId}`;
    const triggered = await enqueue(sending, testTrigger(key, notice));
    if (triggered.status !== "delivered") return triggered;
    const resolved = await enqueue(sending, resolve(key));
    return "error" in resolved ? { ...resolved, error: `The test alert is still open. ${resolved.error}` } : resolved;
  }
  if (notice.type === "alert") {
    const key = `holdshort-alert-${notice.cause.data.agent}-${notice.alertId}`;
    return enqueue(sending, notice.cause.action === "alert.raised" ? alertTrigger(key, notice) : resolve(key));
  }

  const key = `holdshort-${notice.review.id}`;
  return enqueue(sending, notice.reason === "ended" ? resolve(key) : reviewTrigger(key, notice));
}

export const pagerDuty: Driver<Settings, never> = {
  type: "pagerduty",
  label: "PagerDuty",
  description: "Opens an alert for each review, and resolves it when the review ends.",
  fields: [
    {
      name: "routing_key",
      label: "Integration key",
      hint: "From an Events API v2 integration on a service, or from an event orchestration.",
      input: "text",
      secret: "entered",
    },
    {
      name: "url",
      label: "Events API address",
      hint: "For an account in the EU: https://events.eu.pagerduty.com/v2/enqueue",
      input: "url",
      initial: "https://events.pagerduty.com/v2/enqueue",
      destination: true,
    },
    {
      name: "health_alerts",
      label: "Also page for health alerts",
      hint: "When one of an agent's health signals turns bad. It resolves when the signal recovers.",
      input: "checkbox",
    },
  ],
  settings,
  takesAlerts: ({ health_alerts }) => health_alerts === true,
  concurrency: 4,
  digests: false,
  retryDelaysMs: [5, 30, 30, 60, 120, 300, 600, 1800, 3600, 7200, 14_400].map((seconds) => seconds * 1000),
  send,
};
