import type { Actor } from "@/lib/base/actors";
import { isRefusal } from "@/lib/base/errors";
import { logFailure } from "@/lib/base/log-failure";
import { readKeptHeads } from "./kept-heads";
import type { VerifyLine } from "./types";
import { verifyInSteps } from "./verify";

function toLine(error: unknown): VerifyLine {
  if (isRefusal(error)) return { error: error.message };
  logFailure("the check of the audit history", error);
  return { error: "The server could not finish the check. Try again in a moment." };
}

/**
 * A line of JSON for each step, then the verdict. The steady lines keep a proxy from timing out, no replica has to
 * remember anything, and the work stops when the reader leaves.
 */
export function streamVerification(actor: Actor, keptHeads: string | null): ReadableStream<Uint8Array> {
  const steps = verifyInSteps(actor, keptHeads?.trim() ? readKeptHeads(keptHeads) : []);
  return new ReadableStream({
    async pull(stream) {
      const line = await steps.next().then(({ value }) => value, toLine);
      stream.enqueue(Buffer.from(`${JSON.stringify(line)}\n`));
      if (!("checked" in line)) stream.close();
    },
  });
}
