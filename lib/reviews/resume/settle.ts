import type { z } from "zod";
import type { Caller } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { conflict } from "@/lib/reviews/core/conflicts";
import { maskAbout } from "@/lib/reviews/core/masked-copies";
import { presentReview } from "@/lib/reviews/core/present";
import { changeReview } from "@/lib/reviews/core/transition";
import { settleRequest } from "@/lib/reviews/requests";
import type { Review } from "@/lib/reviews/types";
import { alreadyFinished, finish } from "./outcome";

/** A person records what happened after a resume that the agent never reported on. Nothing runs again. */
export async function settle(user: Caller, id: string, input: z.input<typeof settleRequest>): Promise<Review> {
  authorize(user, "review.decide");
  const { status, note } = parseInput(settleRequest, input);

  const settled = await changeReview(user, id, async (review, db) => {
    const { row } = review;
    if (row.outcome?.status === "unknown") return finish(user, review, status, await maskAbout(db, review, note));
    if (!row.outcome) throw conflict("conflict", row, `The outcome of review #${row.number} is not marked unknown.`);
    if (row.outcome.by.id === user.id && row.outcome.status === status) return null;
    throw alreadyFinished(row);
  });
  return presentReview(user, settled);
}
