import { shownCall, shownLine } from "@/lib/notifications/shown-call";
import type { AlertNotice, ReviewNotice, TestNotice } from "@/lib/notifications/types";
import type { Level } from "@/lib/reviews/types";

const SEVERITIES: Record<Level, string> = { critical: "critical", high: "error", medium: "warning", low: "info" };
const MAX_SUMMARY = 1024;
/** With these, an event stays far below PagerDuty's 512 KB even if every character takes three bytes. */
const MAX_CALL = 20_000;
const MAX_TEXT = 2000;

export const resolve = (dedupKey: string) => ({ event_action: "resolve", dedup_key: dedupKey });

const trigger = (dedupKey: string, url: string) => ({
  event_action: "trigger",
  dedup_key: dedupKey,
  client: "Holdshort",
  client_url: url,
});

export function reviewTrigger(dedupKey: string, { review, reason, cause, traceUrl }: ReviewNotice) {
  const call = review.tool_call && shownCall(review.tool_call, MAX_CALL);
  const lead = `Review #${review.number} from ${review.agent}${reason === "arrived" ? "" : ` (${reason})`}`;
  const trace = traceUrl ? [{ href: traceUrl, text: "Trace, as given by the agent" }] : [];
  return {
    ...trigger(dedupKey, review.url),
    links: [{ href: review.url, text: `Review #${review.number} in Holdshort` }, ...trace],
    payload: {
      summary: shownLine(`${lead}: ${review.title}`, MAX_SUMMARY),
      source: review.agent,
      severity: SEVERITIES[review.priority],
      timestamp: cause.at,
      component: review.tool_call ? shownLine(review.tool_call.name, 200) : undefined,
      group: review.queue,
      class: review.kind,
      custom_details: {
        // As text, since a reader of JSON may round long numbers.
        call: call?.cut ? `${call.text}\nThe call is cut here. Open the review for all of it.` : call?.text,
        [review.summary.source === "model" ? "model_summary" : "summary"]: shownLine(review.summary.text, MAX_TEXT),
        risk: review.risk,
        priority: review.priority,
        deadline: review.deadline,
        review_id: review.id,
        correlation_id: shownLine(review.correlation_id, 200),
      },
    },
  };
}

export const alertTrigger = (dedupKey: string, { title, text, url, cause }: AlertNotice) => ({
  ...trigger(dedupKey, url),
  links: [{ href: url, text: "Insights in Holdshort" }],
  payload: {
    summary: `${title}. ${text}`,
    source: cause.data.agent,
    severity: "warning",
    timestamp: cause.at,
    class: cause.data.signal,
    custom_details: cause.data,
  },
});

export const testTrigger = (dedupKey: string, { by, at, url }: TestNotice) => ({
  ...trigger(dedupKey, url),
  payload: {
    summary: `A test from Holdshort, sent by ${by}. It resolves itself.`,
    source: new URL(url).host,
    severity: "info",
    timestamp: at,
  },
});
