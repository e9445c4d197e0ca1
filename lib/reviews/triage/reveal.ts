import { eq } from "drizzle-orm";
import { z } from "zod";
import { payloads, reviews } from "@/db/schema";
import type { Caller } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { refuseIfPurged } from "@/lib/reviews/core/purged";
import { changeReview } from "@/lib/reviews/core/transition";
import { found, loadReview, type StoredReview } from "@/lib/reviews/store/read-review";
import { unmasked } from "@/lib/reviews/store/secrets";
import type { JsonText } from "@/lib/reviews/types";

/** A user gets whole values only after the audit row that says so has been stored. */
function open(caller: Caller, id: string, part: "original" | "payload" | "arguments"): Promise<StoredReview> {
  authorize(caller, "review.read");
  if (caller.type === "agent") return loadReview(runtime().db, caller, id);
  return changeReview(caller, id, ({ row, payload }) => {
    refuseIfPurged(row);
    if (part === "arguments" && payload.arguments === null) throw new Refusal("not_found", "This review has no call.");
    return { by: caller, event: { action: "review.revealed", data: { part, channel: caller.via } } };
  });
}

export async function revealText(caller: Caller, id: string, part: "payload" | "arguments"): Promise<JsonText> {
  const { row, payload } = await open(caller, id, parseInput(z.enum(["payload", "arguments"]), part));
  refuseIfPurged(row);
  return unmasked(payload[part]) ?? "null";
}

/** The bytes as they were posted. */
export async function revealOriginal(caller: Caller, id: string): Promise<Buffer> {
  await open(caller, id, "original");
  const rows = await runtime()
    .db.select({ row: reviews, original: payloads.original })
    .from(payloads)
    .innerJoin(reviews, eq(reviews.id, payloads.reviewId))
    .where(eq(payloads.reviewId, id));
  const { row, original } = found(rows);
  refuseIfPurged(row);
  return original;
}
