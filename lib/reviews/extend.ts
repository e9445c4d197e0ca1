import type { z } from "zod";
import { authorize } from "@/lib/access/permissions";
import type { Caller } from "@/lib/access/types";
import { refuseFields } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import { presentReview } from "./present";
import { extendRequest } from "./schemas";
import { maskAbout } from "./shown";
import { later } from "./stored";
import { changePending } from "./time-out";
import type { Review } from "./types";

const FURTHEST_DAYS = 30;

/** Takes the new deadline and not an amount of time, so that a retry cannot extend it twice. */
export async function extend(user: Caller, id: string, input: z.input<typeof extendRequest>): Promise<Review> {
  authorize(user, "review.decide");
  const request = parseInput(extendRequest, input);
  const deadline = new Date(request.deadline);
  const refuse = (detail: string) =>
    refuseFields("invalid_request", "The deadline cannot be set", [{ pointer: "/deadline", detail }]);

  const extended = await changePending(user, id, async (review, db) => {
    const { row, now } = review;
    if (deadline.getTime() === row.deadline.getTime()) return null;
    if (deadline < row.deadline) throw refuse("It is earlier than the present deadline");
    if (deadline > later(now, FURTHEST_DAYS * 86_400_000))
      throw refuse(`It is more than ${FURTHEST_DAYS} days from now`);
    const data = {
      was_due: row.deadline.toISOString(),
      deadline: deadline.toISOString(),
      note: await maskAbout(db, review, request.note),
    };
    return { by: user, event: { action: "review.extended", data }, set: { deadline } };
  });
  return presentReview(user, extended);
}
