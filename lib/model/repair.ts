import type { Issue } from "@/db/types";
import { truncate } from "@/lib/base/text";
import { repairPrompt } from "@/prompts/repair";

const MAX_OUTPUT_LENGTH = 4_000;
const MAX_ERRORS = 12;

/** Asks the model to mend a refused reply. The request is short, however long the reply and its errors are. */
export function repairRequest(output: string, errors: Issue[]): string {
  const faults = errors.slice(0, MAX_ERRORS).map(({ pointer, detail }) => ({
    field: truncate(pointer.slice(1), 100) || "all",
    fault: truncate(detail, 400),
  }));
  return repairPrompt.fill({ output: truncate(output, MAX_OUTPUT_LENGTH), faults });
}
