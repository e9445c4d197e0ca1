import { plural } from "@/lib/base/text";
import {
  DECISION_TYPES,
  type DecisionType,
  type EditPreview,
  type ReviewHead,
  type ReviewState,
} from "@/lib/reviews/types";
import { wordsOf } from "./kind-words";

/** What a person can do to a review: a decision, or one of the things that come after one. */
export const VERBS = [...DECISION_TYPES, "revoke", "lift", "settle"] as const;
export type Verb = (typeof VERBS)[number];

export const VERB_KEYS: Record<Verb, string> = {
  approve: "a",
  edit: "e",
  reject: "r",
  answer: "w",
  requeue: "q",
  revoke: "v",
  lift: "l",
  settle: "s",
};

const DONE: Record<Verb, string> = {
  approve: "Approved",
  edit: "Edited and approved",
  reject: "Rejected",
  answer: "Answered",
  requeue: "Requeued",
  revoke: "Reopened",
  lift: "Lifted the halt of",
  settle: "Settled",
};

export const resultOf = (verb: Verb, { number }: ReviewHead, stillPending: boolean): string =>
  stillPending ? `#${number} now waits for another approval.` : `${DONE[verb]} #${number}.`;

export interface Wording {
  /** On the button that opens the form. */
  label: string;
  /** On the button that commits. */
  commit: string;
  consequence: string;
}

export const isDecision = (verb: Verb): verb is DecisionType => DECISION_TYPES.some((type) => type === verb);

export const isOffered = (verb: Verb, { can }: ReviewState): boolean =>
  isDecision(verb) ? can.decide.includes(verb) : Boolean(can[verb]);

export const needsConfirmation = (verb: Verb, review: ReviewHead): boolean =>
  review.requires_confirmation && verb !== "reject" && verb !== "revoke" && verb !== "settle";

/** For an approval or an edit that leaves the review pending. It must stay true if someone else approves meanwhile. */
function partialWording(verb: Verb, review: ReviewHead, preview?: EditPreview): Wording | null {
  const { needed, by } = review.approvals;
  if (verb === "approve" && by.length + 1 < needed) {
    return {
      label: "Approve",
      commit: `Give approval ${by.length + 1} of ${needed}`,
      consequence: `${wordsOf(review).approval?.effect(review.agent)} only once ${needed} people have approved it.`,
    };
  }
  const lacking = preview ? preview.approvals.needed - preview.approvals.have : needed - 1;
  if (verb !== "edit" || lacking < 1) return null;
  return {
    label: "Edit",
    commit: "Send for approval",
    consequence: `Nothing runs yet. Your arguments need ${plural(lacking, "approval")} from others in the ${preview?.queue ?? review.queue} queue.`,
  };
}

function revokeWording({ can, edited, review }: ReviewState): Wording {
  const undone = edited ? ` The edits are undone, so it holds what ${review.agent} proposed.` : "";
  switch (can.revoke) {
    case "approval":
      return {
        label: "Take back",
        commit: "Take back my approval",
        consequence: "Your approval no longer counts. The review stays pending, with any other approvals.",
      };
    case "edit":
      return {
        label: "Undo edit",
        commit: "Return to the proposal",
        consequence: `The review stays pending, and the approvals so far no longer count.${undone}`,
      };
    case "ending":
      return {
        label: "Reopen",
        commit: "Reopen the review",
        consequence: "The review is pending again, so that you can requeue or answer it.",
      };
    default:
      return {
        label: "Revoke",
        commit: "Revoke and reopen",
        consequence: `The decision is taken back before the agent collects it, and the review is pending again.${undone}`,
      };
  }
}

function stillHaltedBy({ other_halts }: ReviewState): string | null {
  if (other_halts.length === 0) return null;
  const numbers = new Intl.ListFormat("en").format(other_halts.map(({ number }) => `#${number}`));
  return `The task stays halted by ${other_halts.length === 1 ? "review" : "reviews"} ${numbers}.`;
}

/** A kind has no wording for a decision that it never offers. */
const ofKind = (label: string, wording: Omit<Wording, "label"> | undefined, more = ""): Wording => ({
  label,
  commit: wording?.commit ?? label,
  consequence: (wording?.consequence ?? "") + more,
});

/** `toAgent` is the receiver chosen for a requeue, if any. `preview` is of an edit that has been checked. */
export function wordingOf(verb: Verb, state: ReviewState, toAgent = "", preview?: EditPreview): Wording {
  const { review } = state;
  const partial = partialWording(verb, review, preview);
  if (partial) return partial;
  const { agent } = review;
  const words = wordsOf(review);
  const stillHalted = stillHaltedBy(state);
  const lifts = review.halting ? ` ${stillHalted ?? "This lifts the halt on its task."}` : "";
  switch (verb) {
    case "approve":
      return ofKind("Approve", words.approval?.wording(review.to_agent ?? agent));
    case "edit":
      return {
        label: "Edit",
        commit: "Run with these changes",
        consequence: `${agent} runs the call once with your arguments, and is told what changed.`,
      };
    case "answer":
      return ofKind("Answer", words.answer?.wording(agent), lifts);
    case "requeue":
      return ofKind("Requeue", words.requeue?.wording((words.requeue.choosesAgent && toAgent) || agent), lifts);
    case "reject":
      return {
        label: "Reject",
        commit: "Reject and stop",
        consequence: `${words.holdsCall ? "The call does not run. " : ""}${agent} is told to stop.${review.halting ? " Its task stays halted." : ""}`,
      };
    case "revoke":
      return revokeWording(state);
    case "lift":
      return {
        label: "Lift halt",
        commit: "Lift the halt",
        consequence: `${stillHalted ? `This review no longer halts the task. ${stillHalted}` : `${agent} may make calls for this work again.`}${review.handed_to && review.status !== "finished" && review.status !== "withdrawn" ? ` ${review.handed_to} may be working on it as well.` : ""}`,
      };
    case "settle":
      return {
        label: "Settle",
        commit: "Record the outcome",
        consequence: "This records what you found. Nothing runs again.",
      };
  }
}
