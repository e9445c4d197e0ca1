// What a model writes for each kind: prose and judgement, never a fact. Every field is required and none has a limit,
// since that is all that every provider's strict mode takes. An empty string stands for "nothing to say".
import { z } from "zod";

const priority = z.enum(["low", "medium", "high", "critical"]);

export const incompleteTaskDraft = z.object({
  summary: z.string(),
  resume_instructions: z.string(),
  caveats: z.string(),
  remaining_effort: z.enum(["low", "medium", "high", "unknown"]),
  priority,
});

export const toolFailureDraft = z.object({
  actions: z.array(z.string()),
  where_to_look: z.string(),
  retry_pattern: z.string(),
  usable_results: z.string(),
  cost_of_delay: z.string(),
  priority,
});

export const snapshotDraft = z.object({ state_summary: z.string(), handoff_notes: z.string(), priority });

export const clarificationDraft = z.object({
  question: z.string(),
  context: z.string(),
  impact: z.string(),
  cost_of_delay: z.string(),
  priority,
});

export type IncompleteTaskDraft = z.infer<typeof incompleteTaskDraft>;
export type ToolFailureDraft = z.infer<typeof toolFailureDraft>;
export type SnapshotDraft = z.infer<typeof snapshotDraft>;
export type ClarificationDraft = z.infer<typeof clarificationDraft>;
export type Drafted = IncompleteTaskDraft | ToolFailureDraft | SnapshotDraft | ClarificationDraft;
