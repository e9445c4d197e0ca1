import { plural } from "@/lib/base/text";
import type { AlertNotice, DigestNotice, Reason, TestNotice } from "@/lib/notifications/types";
import { traitsOf } from "@/lib/payloads/kinds";
import type { DecisionType, ListedReview, ReviewHead } from "@/lib/reviews/types";
import { countedAs } from "@/lib/reviews/types";
import { code, context, escaped, link, type Message, markup, plain, section, time } from "./blocks";
import { hasMaskedCall, type Offer, slackCall } from "./in-place";

/** Slack refuses a message of over some 13,000 characters, whatever its blocks. These keep the sum below that. */
const MAX_LINE = 300;
const MAX_SUMMARY = 1200;
const MAX_LISTED = 10;

const NEWS: Partial<Record<Reason, string>> = {
  reopened: "was reopened and needs a new decision",
  escalated: "was escalated and needs a decision",
  moved: "moved to another queue and needs a decision",
  reminder: "is still waiting, and its deadline is near",
};

const DECIDED: Record<DecisionType, string> = {
  approve: "was approved",
  edit: "was edited and approved",
  reject: "was rejected",
  answer: "was answered",
  requeue: "was requeued",
};

function stateOf({ status, decision, kind }: ReviewHead, reason?: Reason): string {
  if (status === "pending") return (reason && NEWS[reason]) ?? traitsOf({ kind }).wording.announcement;
  if (status === "withdrawn") return "was withdrawn by its agent";
  return decision ? DECIDED[countedAs(decision)] : "expired with no decision";
}

const headline = (review: ReviewHead, state: string) =>
  section(markup(`*${link(review.url, `Review #${review.number}`)} ${state}*`));

const notification = (review: ReviewHead, state: string) =>
  escaped(`Review #${review.number} from ${review.agent} ${state}: ${review.title}`, MAX_LINE);

const approvers = ({ approvals }: ReviewHead) => approvals.by.map(({ name }) => name).join(", ");

/** Who ended the wait, or what a reader must know before deciding. */
function notesOn(review: ReviewHead): object[] {
  const { status, decision, approvals, reopening } = review;
  const notes: string[] = [];
  if (status === "pending") {
    const changed = reopening?.stale.map(
      ({ field, was, now }) => `${field} (was ${was ?? "unset"}, now ${now ?? "unset"})`,
    );
    if (reopening?.reason === "stale") notes.push(`The earlier approval went stale: ${changed?.join(", ")}.`);
    else if (reopening) notes.push(`Reopened by ${reopening.by.name}${reopening.note ? `: ${reopening.note}` : "."}`);
    else if (traitsOf(review).runsTool && review.version > 1)
      notes.push("Edited: this is the call as it would run now.");
    const by = approvals.by.length ? `: ${approvers(review)}` : "";
    if (approvals.needed > 1) notes.push(`${approvals.by.length} of ${approvals.needed} approvals${by}.`);
    if (review.degraded) notes.push("The payload breaks its format, so parts may be missing or wrong.");
  } else if (decision && status !== "withdrawn") {
    const isJoint = approvals.by.length > 1 && (decision.type === "approve" || decision.type === "edit");
    notes.push(`By ${isJoint ? approvers(review) : decision.by.name}${decision.note ? `: ${decision.note}` : "."}`);
  }
  return notes.map((note) => section(plain(note, 2 * MAX_LINE)));
}

function subjectOf(review: ListedReview): object[] {
  if (!review.tool_call) return [section(plain(review.title, MAX_LINE))];
  const { text, cut } = slackCall(review.tool_call);
  return [
    code(text),
    ...(cut ? [section(markup(`*The call is cut here.* ${link(review.url, "Open the review")} for all of it.`))] : []),
    ...(hasMaskedCall(review) ? [context(plain("Secrets in the call are masked."))] : []),
  ];
}

function factsOf(review: ReviewHead): object {
  const facts = `${review.agent} · ${review.risk} risk · ${review.priority} priority · ${review.queue} queue`;
  const deadline = review.status === "pending" ? [markup(`Deadline: ${time(review.deadline)}`)] : [];
  return context(plain(facts, MAX_LINE), ...deadline);
}

/** Each button names the version that is shown with it, and decides no other. */
function buttonsFor(review: ListedReview, obstacle: string | null): object {
  if (obstacle) {
    const why = review.tool_call ? `, since ${obstacle}` : "";
    return context(markup(`${link(review.url, "Decide in Holdshort")}${why}.`));
  }
  const button = (type: DecisionType, label: string, style: string) =>
    review.allowed_decisions.includes(type)
      ? [{ type: "button", action_id: type, value: `${review.id}:${review.version}`, text: plain(label), style }]
      : [];
  return {
    type: "actions",
    elements: [...button("approve", "Approve", "primary"), ...button("reject", "Reject", "danger")],
  };
}

/** The whole review as it stands. The call leads, and the summary follows it. */
export function reviewMessage(
  review: ListedReview,
  { reason, buttons }: { reason?: Reason; buttons?: Offer },
): Message {
  const state = stateOf(review, reason);
  const isPending = review.status === "pending";
  const summary = `${review.summary.source === "model" ? "Summary by a model: " : ""}${review.summary.text}`;
  return {
    text: notification(review, state),
    blocks: [
      headline(review, state),
      ...subjectOf(review),
      ...(isPending ? [(review.tool_call ? context : section)(plain(summary, MAX_SUMMARY))] : []),
      ...notesOn(review),
      ...(buttons?.rejectedIn ? [section(plain(`The same call was rejected before, in #${buttons.rejectedIn}.`))] : []),
      factsOf(review),
      ...(isPending && buttons ? [buttonsFor(review, buttons.obstacle)] : []),
    ],
  };
}

/** News of a review whose own message is further up. */
export function followUpMessage(review: ReviewHead, reason: Reason): Message {
  const state = stateOf(review, reason);
  const detail = review.status === "pending" ? [factsOf(review)] : notesOn(review);
  return {
    text: notification(review, state),
    blocks: [headline(review, state), context(plain(review.title, MAX_LINE)), ...detail],
  };
}

export function digestMessage({ reviews, total, url }: DigestNotice): Message {
  const text = `${plural(total, "more review")} ${total === 1 ? "is" : "are"} waiting`;
  const listed = reviews.slice(0, MAX_LISTED);
  const lines = listed.map((review) =>
    context(
      markup(`${link(review.url, `#${review.number}`)} ${review.priority}`),
      plain(`${review.agent}: ${review.title}`, MAX_LINE),
    ),
  );
  const rest = total > listed.length ? `And ${total - listed.length} more. ` : "";
  return {
    text,
    blocks: [
      section(markup(`*${text}.* They came too fast to post one by one.`)),
      ...lines,
      section(markup(`${rest}${link(url, "Open the queue")}`)),
    ],
  };
}

export const alertMessage = ({ title, text, url }: AlertNotice): Message => ({
  text: escaped(title),
  blocks: [section(plain(title)), section(plain(text)), context(markup(link(url, "Open insights")))],
});

export const testMessage = ({ by, url }: TestNotice): Message => ({
  text: "A test from Holdshort",
  blocks: [
    section(markup(`*A test from ${link(url, "Holdshort")}.* Reviews will arrive here.`)),
    context(plain(`Sent by ${by}`)),
  ],
});
