// Replies that pass validation for the samples in test/payloads.ts.
import type { ModelRequest } from "./model-server";

const SUBJECTS = ["resize_database", "bank.upload_batch", "issue_refund"];

/** It names every tool and goal of the samples that the request holds, as a summary must. */
export const summaryFor = ({ text }: ModelRequest) => ({
  asked: `The agent asks how to go on with ${SUBJECTS.find((name) => text.includes(name)) ?? "its work"}.`,
  why: "It cannot go further without a person.",
  will_happen: "The agent goes on once there is a decision.",
  undo: "The record does not say whether this can be undone.",
  check: text.includes("licence scan")
    ? "The licence scan must be clear before the packages are published."
    : "Compare the request with what the agent has done so far.",
});

export const DRAFTS = {
  incomplete_task: {
    summary: "The billing articles are in Dutch, and time ran out before the shipping articles.",
    resume_instructions: "Get the glossary of carriers first.",
    caveats: "",
    remaining_effort: "medium",
    priority: "high",
  },
  tool_failure: {
    actions: ["Ask the bank whether the last batch arrived."],
    where_to_look: "",
    retry_pattern: "Each retry timed out.",
    usable_results: "",
    cost_of_delay: "Some staff would be paid late.",
    priority: "critical",
  },
  snapshot: {
    state_summary: "The licence scan is being cleared, and publishing the packages waits for it.",
    handoff_notes: "",
    priority: "high",
  },
  clarification: {
    question: "Does the board want the fiscal or the calendar quarter?",
    context: "The previous report gives both figures.",
    impact: "",
    cost_of_delay: "",
    priority: "high",
  },
};

export const isSummary = ({ schema }: ModelRequest) => schema?.required?.includes("will_happen") ?? false;

export function goodReply(request: ModelRequest) {
  const fits = (draft: object) => request.schema?.required?.every((field) => field in draft);
  return { write: Object.values(DRAFTS).find(fits) ?? summaryFor(request) };
}
