import { draftPrompt } from "./draft";
import type { ClarificationDraft } from "./draft-replies";

export const clarificationPrompt = draftPrompt<ClarificationDraft>({
  name: "draft-clarification",
  version: 2,
  situation: "An AI agent cannot go on until a person answers a question.",
  fields: {
    question: "the one question to answer, ending in a question mark. Do not answer it or favour an answer",
    context: "what the agent tried, and why that did not settle it",
    impact: "what depends on the answer",
    cost_of_delay: "who or what suffers while this waits",
  },
  example: {
    record: {
      original_goal: "Order more tulips",
      attempts_made: [{ strategy: "Read the last order", outcome: "It has both colours" }],
      clarification_needed: { candidate_interpretations: ["Red", "Yellow"] },
    },
    reply: {
      question: "Should the agent order red or yellow tulips?",
      context: "It read the last tulip order, which has both colours.",
      impact: "The answer sets which tulips are bought.",
      cost_of_delay: "The tulips are not ordered.",
      priority: "low",
    },
  },
});
