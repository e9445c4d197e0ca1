import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { payloads, reviews } from "@/db/schema";
import type { Caller } from "@/lib/base/actors";
import { type Page, pageQuery, toPage } from "@/lib/base/input/paging";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { presentListed } from "@/lib/reviews/core/present";
import { reviewFilters, SORTS } from "@/lib/reviews/filters";
import { whereFiltered } from "@/lib/reviews/store/filters";
import { ORDER_BY, positionIn } from "@/lib/reviews/store/order";
import { selectPage } from "@/lib/reviews/store/select-page";
import { visibleTo } from "@/lib/reviews/store/visible";
import type { ListedReview } from "@/lib/reviews/types";

export const reviewQuery = reviewFilters.extend({
  sort: z.enum(SORTS).default("newest").describe("`priority` is the queue's order: by priority, then by deadline."),
  ...pageQuery,
});

export async function listReviews(caller: Caller, input: unknown): Promise<Page<ListedReview>> {
  authorize(caller, "review.read");
  const query = parseInput(reviewQuery, input);
  const { limit, status } = query;
  const pending = status?.every((each) => each === "pending") ?? false;
  const { where, order } = selectPage(and(visibleTo(caller), whereFiltered(caller, query)), { ...query, pending });
  const { arguments: args, maskedArguments, outcomeData, maskedOutcomeData } = payloads;
  const rows = await runtime()
    .db.select({ row: reviews, arguments: args, maskedArguments, outcomeData, maskedOutcomeData })
    .from(reviews)
    .innerJoin(payloads, eq(payloads.reviewId, reviews.id))
    .where(where)
    .orderBy(...ORDER_BY[order])
    .limit(limit + 1);
  return toPage(
    rows,
    limit,
    ({ row }) => positionIn(order, row),
    ({ row, ...columns }) => presentListed(caller, row, columns),
  );
}
