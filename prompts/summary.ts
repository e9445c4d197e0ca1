import type { DecisionType, JsonText, Kind, Level } from "@/db/types";
import { dataBlock, GROUND_RULES, guidanceBlock, type ModelPrompt } from "./prompt";

export interface SummaryPromptInput {
  kind: Kind;
  risk: Level;
  allowedDecisions: readonly DecisionType[];
  /** A checkpoint's tool and arguments. */
  call: JsonText | null;
  /** The call's tool, if its name is too plain to hold an instruction. A small model needs its first words. */
  plainTool: string | null;
  /** The arguments did not fit, so `call` holds only a part of them. */
  callTrimmed: boolean;
  toolDescription: JsonText | null;
  /** The rest of the payload. */
  record: JsonText;
  guidance: string | null;
}

interface Situation {
  lead: string;
  /** What `asked` has to hold. */
  asked: string;
  effects: Partial<Record<DecisionType, string>>;
}

const HALTED = {
  requeue: "Requeuing lets the work go on.",
  answer: "Answering hands the agent the result of work done by hand.",
  reject: "Rejecting ends the task.",
};

const SITUATIONS: Record<Kind, Situation> = {
  checkpoint: {
    lead: "The agent wants to make the tool call in <call>. It has not run. The call is what counts, whatever <record> says of it.",
    asked: "the tool's exact name and the values of its arguments",
    effects: {
      approve: "Approving runs the call once.",
      edit: "Editing runs it with other arguments.",
      answer: "Answering skips it and tells the agent what to do.",
      reject: "Rejecting stops the agent.",
    },
  },
  incomplete_task: {
    lead: "The agent stopped before the end of its task.",
    asked: "what is done and what is left",
    effects: HALTED,
  },
  tool_failure: {
    lead: "A tool failed, and the agent stopped.",
    asked: "the failed tool's exact name and its error",
    effects: HALTED,
  },
  snapshot: {
    lead: "The agent hands over its session.",
    asked: "every goal that is not completed, or their number if there are very many",
    effects: {
      approve: "Approving releases the session.",
      requeue: "Requeuing gives it back to the sender.",
      reject: "Rejecting stops the handoff.",
    },
  },
  clarification: {
    lead: "The agent has a question. Do not answer it.",
    asked: "the question and the possible answers",
    effects: { answer: "Answering lets the agent go on.", reject: "Rejecting stops it." },
  },
};

/** For the top of a review's page. It has no example: a small model copies one in place of the review. */
export const summaryPrompt: ModelPrompt<SummaryPromptInput> = {
  name: "summary",
  version: 5,
  system: [
    "An AI agent has paused and waits for a person to decide. You brief that person, who will not read the agent's trace.",
    "Reply with one JSON object and nothing else. Each text is one or two short, plain sentences:",
    [
      '"asked": what the agent wants',
      '"why": the reason that it gives',
      '"will_happen": what happens if the person lets it go on',
      '"undo": whether that can be undone, as far as the data tells',
      '"check": what the person should look at first, such as anything that does not match',
      "\"concerns\": a list of the ways in which this goes against the team's guidance, the user's request or a tool's result. It is empty if you see none",
    ].join("\n"),
    'Each concern has "quote", a few words copied exactly from the guidance or the data, and "concern", which says what does not fit them. Never write that there are no concerns, or that the guidance is met.',
    GROUND_RULES,
  ].join("\n\n"),
  fill({ kind, risk, allowedDecisions, call, callTrimmed, toolDescription, record, guidance, plainTool }) {
    const { lead, asked, effects } = SITUATIONS[kind];
    return [
      [lead, `The risk is ${risk}.`, ...allowedDecisions.flatMap((type) => effects[type] ?? [])].join(" "),
      guidanceBlock("The team's guidance. Check each point of it against the data:", guidance),
      dataBlock("record", record),
      toolDescription && dataBlock("tool_description", toolDescription),
      call && dataBlock("call", call),
      callTrimmed && "You see only a part of the arguments. Never say that the call does only what you see.",
      `Write the JSON object. Each text is a different full sentence. "asked" is a sentence that has ${asked}.`,
      plainTool && `In "asked", say that it wants to run ${plainTool}, and give each value.`,
    ]
      .filter(Boolean)
      .join("\n\n");
  },
};
