import { z } from "zod";
import { parseInput } from "@/lib/base/input/parse-input";
import { MAX_WAIT_SECONDS } from "@/lib/base/limits";
import type { Wait } from "@/lib/reviews/core/waiting";
import type { Call } from "@/server/api/base/endpoint";

export const waitQuery = z.object({
  wait: z.coerce
    .number()
    .min(0)
    .max(MAX_WAIT_SECONDS)
    .default(0)
    .describe("For how many seconds to wait while the review is pending."),
});

export function waitOf({ query, request, caller, credential }: Call): Wait {
  const seconds = parseInput(waitQuery, query).wait;
  return seconds > 0 ? { seconds, signal: request.signal, access: { caller, credential } } : { seconds };
}
