import { z } from "zod";
import { count, level, text } from "./shapes";

/** One field of a registered tool that changed. A schema is given by its digest. */
const toolChange = z.object({ tool: text, field: text, was: text.nullable(), now: text.nullable() });
export type ToolChange = z.output<typeof toolChange>;

/** What agents report about themselves, apart from reviews. */
export const AGENT_EVENTS = {
  "task.ended": z.object({ task_id: text, status: z.enum(["succeeded", "failed"]) }),
  "tools.registered": z.object({
    /** How many tools the registry now holds. */
    count,
    added: z.object({ name: text, version: text.nullable(), risk: level.nullable() }).array(),
    removed: text.array(),
    changed: toolChange.array(),
  }),
};
