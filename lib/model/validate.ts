import type { Issue } from "@/db/types";
import { toPointer } from "@/lib/base/json/pointer";
import { truncate } from "@/lib/base/text";
import type { Reply } from "./request";
import type { ModelTask } from "./task";

const MOST_ERRORS = 20;

/** Local models often put a code fence, a sentence or their reasoning around the object. */
function objectIn(text: string): unknown {
  const start = text.indexOf("{", text.trimStart().startsWith("<think>") ? text.indexOf("</think>") : 0);
  try {
    return JSON.parse(text.slice(start, text.lastIndexOf("}") + 1));
  } catch {
    return undefined;
  }
}

const refused = (errors: Issue[]) => ({
  output: null,
  errors: errors.slice(0, MOST_ERRORS).map(({ pointer, detail }) => ({ pointer, detail: truncate(detail, 500) })),
});

/** The schema first, then the task's own check. There is an output exactly when there are no errors. */
export function validateReply<Output>(
  task: ModelTask<Output>,
  { text, cutOff }: Reply,
  isLast = false,
): { output: Output | null; errors: Issue[] } {
  const value = objectIn(text);
  if (value === undefined) {
    const detail = cutOff ? "The reply was cut off: it must be shorter" : "The reply is not one JSON object";
    return refused([{ pointer: "", detail }]);
  }
  const parsed = task.schema.safeParse(value, { error: ({ input }) => (input === undefined ? "Required" : undefined) });
  if (!parsed.success) {
    const { issues } = parsed.error;
    return refused(issues.map(({ path, message }) => ({ pointer: toPointer(path.map(String)), detail: message })));
  }
  const errors = task.check(parsed.data, isLast);
  return errors.length ? refused(errors) : { output: parsed.data, errors };
}
