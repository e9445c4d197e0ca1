import type { z } from "zod";
import type { Caller } from "@/lib/base/actors";
import { refuseFields } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { maskAbout } from "@/lib/reviews/core/masked-copies";
import { presentReview } from "@/lib/reviews/core/present";
import { changePending } from "@/lib/reviews/core/time-out";
import { extendRequest } from "@/lib/reviews/requests";
import { later } from "@/lib/reviews/store/read-review";
import type { Review } from "@/lib/reviews/types";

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
