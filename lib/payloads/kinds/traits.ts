import type { DecisionType, Effect } from "@/db/types";

/** How the rest of the product treats a kind. Other files ask for a trait, and never compare a kind with a name. */
export interface Traits {
  /** It holds a call, which its agent runs once it is approved. Every other kind is a handoff. */
  runsTool: boolean;
  /** It stops its agent's further calls for the same task. */
  haltsTask: boolean;
  /** It carries a session's state to a receiver. It is released unless something calls for a person. */
  handsOnState: boolean;
  /** It asks a question, and may say which queue that is for. */
  asksQuestion: boolean;
  /** The decision that lets it go on without a person, if there is one. */
  automaticDecision: Extract<DecisionType, "approve" | "requeue"> | null;
  /** The effect by which a rule can make that decision. */
  automaticEffect: Extract<Effect, "allow" | "forward"> | null;
  /** Where its payload names the tool that it is about. */
  toolPath: string[] | null;
  wording: {
    /** Completes "Review #7 …" in a chat message. */
    announcement: string;
    /** Tells the agent's model what a person's answer means. */
    answered: string;
  };
}

export const DONE_BY_HAND = "A person dealt with this by hand, so do not repeat that work.";
