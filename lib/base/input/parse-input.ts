import type { z } from "zod";
import { refuseFields } from "@/lib/base/errors";
import { toPointer } from "@/lib/base/json/pointer";
import { plainMessage } from "./plain-message";

/** Checks what a caller sent, and refuses it with a pointer to each bad field. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, { error: plainMessage });
  if (result.success) return result.data;
  const errors = result.error.issues.flatMap((issue) => {
    const path = issue.path.map(String);
    return issue.code === "unrecognized_keys"
      ? issue.keys.map((key) => ({ pointer: toPointer([...path, key]), detail: "Unknown field" }))
      : [{ pointer: toPointer(path), detail: issue.message }];
  });
  throw refuseFields("invalid_request", "The request is not valid", errors);
}
