import { draftPrompt } from "./draft";
import type { SnapshotDraft } from "./draft-replies";

export const snapshotPrompt = draftPrompt<SnapshotDraft>({
  name: "draft-snapshot",
  version: 2,
  situation: "An AI agent is handing its session over.",
  fields: {
    state_summary:
      "where things stand. Name every goal that is not completed, with its id. With very many goals, give their number",
    handoff_notes: 'the assumptions and risks that the receiver should know, or "" if there are none',
  },
  example: {
    record: {
      active_goals: [
        { goal_id: "sow", description: "Sow the tulips", status: "in_progress" },
        { goal_id: "pot", description: "Pot the seedlings", status: "blocked", blocked_by: ["sow"] },
      ],
      partial_results: [{ description: "Tulip stock", needs_verification: true }],
    },
    reply: {
      state_summary: "Sowing the tulips (sow) is under way. Potting the seedlings (pot) waits for it.",
      handoff_notes: "The tulip stock is not yet verified.",
      priority: "low",
    },
  },
});
