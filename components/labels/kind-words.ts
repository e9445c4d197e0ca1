import { KINDS, type Kind } from "@/lib/reviews/types";

interface Wording {
  /** On the button that commits. */
  commit: string;
  consequence: string;
}

/** How the pages speak of one kind of review. A function takes the name of the agent that would go on. */
interface KindWords {
  name: string;
  /** Whether the pages speak of a call that runs, or of an agent that goes on. */
  holdsCall?: true;
  /** What an approval lets happen, as a clause, and the wording of the last approval. */
  approval?: { effect(agent: string): string; wording(agent: string): Wording };
  answer?: { field: string; wording(agent: string): Wording };
  requeue?: { choosesAgent: boolean; wording(agent: string): Wording };
}

const RESULT_BY_HAND: KindWords["answer"] = {
  field: "The result",
  wording: (agent) => ({
    commit: "Send the result",
    consequence: `${agent} is told that the work was done by hand, and gets your result.`,
  }),
};

const FROM_RESUME_POINT: KindWords["requeue"] = {
  choosesAgent: true,
  wording: (agent) => ({ commit: "Requeue the task", consequence: `${agent} goes on from the resume point.` }),
};

const KIND_WORDS: Record<Kind, KindWords> = {
  checkpoint: {
    name: "Checkpoint",
    holdsCall: true,
    approval: {
      effect: (agent) => `${agent} runs this call`,
      wording: (agent) => ({
        commit: "Approve and run",
        consequence: `${agent} runs this call once, exactly as shown.`,
      }),
    },
    answer: {
      field: "Your answer",
      wording: (agent) => ({
        commit: "Answer without running",
        consequence: `The call does not run. ${agent} goes on with your answer.`,
      }),
    },
  },
  incomplete_task: { name: "Incomplete task", answer: RESULT_BY_HAND, requeue: FROM_RESUME_POINT },
  tool_failure: { name: "Tool failure", answer: RESULT_BY_HAND, requeue: FROM_RESUME_POINT },
  snapshot: {
    name: "Snapshot",
    approval: {
      effect: () => "The snapshot is released",
      wording: (agent) => ({
        commit: "Approve and release",
        consequence: `The snapshot is released to ${agent}, which goes on from it.`,
      }),
    },
    requeue: {
      choosesAgent: false,
      wording: (agent) => ({
        commit: "Requeue to the sender",
        consequence: `The snapshot is not released. ${agent} takes the work again.`,
      }),
    },
  },
  clarification: {
    name: "Clarification",
    answer: {
      field: "Your answer",
      wording: (agent) => ({ commit: "Send the answer", consequence: `${agent} goes on with your answer.` }),
    },
  },
};

export const wordsOf = ({ kind }: { kind: Kind }): KindWords => KIND_WORDS[kind];

export const KIND_NAMES = Object.fromEntries(KINDS.map((kind) => [kind, KIND_WORDS[kind].name])) as Record<
  Kind,
  string
>;
