import { draftPrompt } from "./draft";
import type { ToolFailureDraft } from "./draft-replies";

export const toolFailurePrompt = draftPrompt<ToolFailureDraft>({
  name: "draft-tool-failure",
  version: 2,
  situation: "An AI agent stopped because a tool kept failing.",
  fields: {
    actions: "a list of one to three things to do first, specific to this error",
    where_to_look: "the system or log that would show the cause",
    retry_pattern: 'what the attempts have in common, or "" if none are listed',
    usable_results: 'what the partial results cover and lack, or "" if there are none',
    cost_of_delay: "who or what suffers while this waits",
  },
  example: {
    record: {
      failed_tool: { name: "open_sprinkler", error_detail: "Valve jammed" },
      retry_context: { retry_log: ["Valve jammed", "Valve jammed"] },
      context_for_operator: { user_impact: "The seedlings are dry" },
    },
    reply: {
      actions: ["Free the sprinkler valve.", "Water the seedlings by hand."],
      where_to_look: "The sprinkler's valve log.",
      retry_pattern: "The sprinkler valve jammed each time.",
      usable_results: "",
      cost_of_delay: "The seedlings stay dry.",
      priority: "high",
    },
  },
});
