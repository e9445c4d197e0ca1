import type { z } from "zod";
import type { Issue } from "@/db/types";

/** One thing to ask of a model, and how to tell whether the reply will do. Making one calls no model. */
export interface ModelTask<Output> {
  prompt: { name: string; version: number };
  system: string;
  user: string;
  /** Some of the context was left out to fit. */
  trimmed: boolean;
  schema: z.ZodType<Output>;
  maxOutputTokens: number;
  /** What is wrong with a reply that fits the schema, such as a number that is not in the input. In the last reply, it may let pass what can be left out. */
  check(output: Output, isLast?: boolean): Issue[];
}
