import { type IssuedLink, LINK_HOURS } from "@/lib/accounts/types";
import { runtime } from "@/lib/base/runtime";
import { plural } from "@/lib/base/text";
import { shownCall, shownLine } from "@/lib/notifications/shown-call";
import type { AlertNotice, ATTENTION_REASONS, DigestNotice, TestNotice } from "@/lib/notifications/types";
import type { ListedReview, ToolCall } from "@/lib/reviews/types";
import type { Block, Letter } from "./letter";

type AttentionReason = (typeof ATTENTION_REASONS)[number];

/** Mail programs fold a message of more than about 100 KB. */
const MAX_CALL_LENGTH = 10_000;
const MAX_TITLE_LENGTH = 300;
const MAX_SUMMARY_LENGTH = 2000;

const HEADLINES: Record<AttentionReason, string> = {
  arrived: "needs a decision",
  reopened: "was reopened",
  escalated: "was escalated",
  moved: "moved to another queue",
  reminder: "is near its deadline",
};

const timeOf = (iso: string): string => `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;

const choicesFooter = () => ({ text: "Choose what Holdshort emails you:", url: `${runtime().publicUrl}/account` });

function callBlock(call: ToolCall): Block {
  const { text, cut } = shownCall(call, MAX_CALL_LENGTH);
  return { type: "code", label: cut ? "Only the start of the call. Open the review for all of it" : "The call", text };
}

export function reviewLetter(reason: AttentionReason, review: ListedReview): Letter {
  const { number, agent, priority, approvals, summary, tool_call } = review;
  const facts: [string, string][] = [
    ["Kind", review.kind.replace("_", " ")],
    ["Risk", review.risk],
    ["Priority", priority],
    ["Queue", review.queue],
    ["Deadline", timeOf(review.deadline)],
  ];
  if (approvals.needed > 1) facts.push(["Approvals", `${approvals.by.length} of ${approvals.needed}`]);
  const urgency = { critical: "Critical: ", high: "High priority: ", medium: "", low: "" }[priority];
  const basis = review.draft?.status === "done" ? "a model's draft" : "what the agent sent";
  const source = summary.source === "model" ? "Summary, written by a model" : `Summary, put together from ${basis}`;
  return {
    subject: `${urgency}Review #${number} from ${agent} ${HEADLINES[reason]}`,
    blocks: [
      { type: "button", label: "Open the review", url: review.url },
      tool_call
        ? callBlock(tool_call)
        : { type: "quote", label: "Title", text: shownLine(review.title, MAX_TITLE_LENGTH) },
      { type: "quote", label: source, text: shownLine(summary.text, MAX_SUMMARY_LENGTH) },
      { type: "facts", facts },
    ],
    footer: choicesFooter(),
  };
}

export function digestLetter({ reviews, total, url }: DigestNotice): Letter {
  const entries = reviews.map(
    (review): Block => ({
      type: "entry",
      label: `#${review.number} from ${review.agent}, ${review.priority} priority, due ${timeOf(review.deadline)}`,
      url: review.url,
      text: shownLine(review.title, MAX_TITLE_LENGTH),
    }),
  );
  const order =
    total > reviews.length ? `These are the ${reviews.length} most pressing.` : "The most pressing is first.";
  return {
    subject: `${plural(total, "review")} ${total === 1 ? "needs" : "need"} a decision`,
    blocks: [
      { type: "paragraph", text: `Reviews came too fast for a message each. ${order}` },
      { type: "button", label: "Open the queue", url },
      ...entries,
    ],
    footer: choicesFooter(),
  };
}

export const alertLetter = ({ title, text, url }: AlertNotice): Letter => ({
  subject: title,
  blocks: [
    { type: "paragraph", text },
    { type: "button", label: "Open insights", url },
  ],
  footer: choicesFooter(),
});

export const testLetter = ({ by, at, url }: TestNotice, channel: string): Letter => ({
  subject: "Holdshort can send email",
  blocks: [
    { type: "paragraph", text: `${by} tested the channel “${channel}” at ${timeOf(at)}. Nobody else was mailed.` },
  ],
  footer: { text: "The channel's settings:", url },
});

const LINK_WORDS = {
  invitation: {
    subject: "You are invited to Holdshort",
    lead: "Holdshort is where your team's AI agents wait for a person's decision. An admin has made you an account",
  },
  reset: {
    subject: "Choose a new Holdshort password",
    lead: "An admin has ended your password and signed you out of your account",
  },
};

export const linkLetter = ({ email, purpose, url }: IssuedLink): Letter => ({
  subject: LINK_WORDS[purpose].subject,
  blocks: [
    { type: "paragraph", text: `${LINK_WORDS[purpose].lead}, ${email}.` },
    { type: "button", label: "Choose a password", url },
  ],
  footer: {
    text: `The link works once, within ${plural(LINK_HOURS[purpose] / 24, "day")}. Do not pass it on: whoever has it can take the account.`,
  },
});
