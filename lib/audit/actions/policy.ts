import { z } from "zod";
import { count, flag, level, text } from "./shapes";

const namedChanges = z.object({ added: text.array(), removed: text.array(), changed: text.array(), reordered: flag });
export type NamedChanges = z.output<typeof namedChanges>;

const rename = z.object({ from: text, to: text });
export type Rename = z.output<typeof rename>;

export const POLICY_EVENTS = {
  /** `digest` is of the policy's text, which is kept under `version`. */
  "policy.applied": z.object({
    version: count,
    digest: text,
    rules: namedChanges,
    queues: namedChanges,
    renamed: rename.array().optional(),
  }),
  "tool.risk_changed": z.object({ agent: text, tool: text, from: level.nullable(), to: level }),
};
