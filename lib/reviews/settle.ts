import type { z } from "zod";
import { authorize } from "@/lib/access/permissions";
import type { Caller } from "@/lib/access/types";
import { parseInput } from "@/lib/parse-input";
import { conflict } from "./conflicts";
import { alreadyFinished, finish } from "./outcome";
import { presentReview } from "./present";
import { settleRequest } from "./schemas";
import { maskAbout } from "./shown";
import { changeReview } from "./transition";
import type { Review } from "./types";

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
