import type { CheckpointContent, ReviewContent } from "@/lib/payloads/types";

/** A payload's history of calls, whatever its kind names it. */
export function callsIn(content: ReviewContent): CheckpointContent["tool_call_history"] {
  if ("tool_call_history" in content) return content.tool_call_history;
  return "tool_call_log" in content ? content.tool_call_log : [];
}
