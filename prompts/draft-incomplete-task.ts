import { draftPrompt } from "./draft";
import type { IncompleteTaskDraft } from "./draft-replies";

export const incompleteTaskPrompt = draftPrompt<IncompleteTaskDraft>({
  name: "draft-incomplete-task",
  version: 2,
  situation: "An AI agent stopped before the end of its task.",
  fields: {
    summary: "what is done, what is left, and why it stopped",
    resume_instructions: "how to go on without repeating what is done",
    caveats: 'what is doubtful in the work that is done, or "" if nothing is',
    remaining_effort: '"low", "medium", "high" or "unknown"',
  },
  example: {
    record: {
      termination_reason: "TIMEOUT",
      completed_work: [{ step: "Count the tulips", outcome: "One tray was unreadable" }],
      remaining_work: [{ step: "Count the ferns", dependencies: ["The greenhouse key"] }],
    },
    reply: {
      summary: "The tulips are counted. Time ran out before the ferns.",
      resume_instructions: "Get the greenhouse key, then count the ferns.",
      caveats: "One tray of tulips was unreadable.",
      remaining_effort: "low",
      priority: "low",
    },
  },
});
