import type { z } from "zod";
import { authorize } from "@/lib/access/permissions";
import type { Caller } from "@/lib/access/types";
import { Refusal } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import { alreadyDecided, alreadyResumed } from "./conflicts";
import { halts } from "./halts";
import { resumerOf } from "./outcome";
import { presentReview } from "./present";
import { withdrawRequest } from "./schemas";
import { maskAbout } from "./shown";
import { changeReview } from "./transition";
import type { Review } from "./types";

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
