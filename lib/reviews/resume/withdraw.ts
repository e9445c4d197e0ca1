import type { z } from "zod";
import type { Caller } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { alreadyDecided, alreadyResumed } from "@/lib/reviews/core/conflicts";
import { halts } from "@/lib/reviews/core/halts";
import { maskAbout } from "@/lib/reviews/core/masked-copies";
import { presentReview } from "@/lib/reviews/core/present";
import { changeReview } from "@/lib/reviews/core/transition";
import { withdrawRequest } from "@/lib/reviews/requests";
import type { Review } from "@/lib/reviews/types";
import { resumerOf } from "./outcome";

/** The sender no longer wants an answer. A halt stays: an agent cannot lift its own. */
export async function withdraw(agent: Caller, id: string, input: z.input<typeof withdrawRequest>): Promise<Review> {
  authorize(agent, "review.resume");
  const request = parseInput(withdrawRequest, input);

  const withdrawn = await changeReview(agent, id, async (review, db) => {
    const { row } = review;
    if (row.agent !== agent.name)
      throw new Refusal("forbidden", "Only the agent that posted a review may withdraw it.");
    if (row.status === "withdrawn") return null;
    if (row.attemptId !== null) throw alreadyResumed(row);
    if (row.status !== "pending" && row.status !== "decided") throw alreadyDecided(row);
    const reason = await maskAbout(db, review, request.reason);
    // The halt was lifted so that another agent would go on. Without that, the sender would have its task back.
    const halting = row.halting || (resumerOf(row) !== row.agent && halts(row.kind, row));
    return {
      by: agent,
      event: { action: "review.withdrawn", data: { was: row.status, reason } },
      set: { status: "withdrawn", withdrawalReason: reason, halting },
    };
  });
  return presentReview(agent, withdrawn);
}
