import { and, desc, eq, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { grants, reviews } from "@/db/schema";
import type { Caller } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { type Page, pageQuery, readCursor, toPage } from "@/lib/base/input/paging";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { endGrants, IN_FORCE } from "@/lib/grants/end";
import type { Grant } from "@/lib/grants/types";
import { reopenPassedBy } from "@/lib/reviews/decide/take-back-grant";
import { databaseNow } from "@/lib/reviews/store/read-review";
import { isId, visibleTo } from "@/lib/reviews/store/visible";

export const grantsQuery = z.object({
  status: z.enum(["active", "all"]).default("active").describe("`all` also lists those that have ended."),
  ...pageQuery,
});

/** A user sees a grant if they see the review with which it was given. */
async function readGrants(user: Caller, which: SQL | undefined, limit: number): Promise<Grant[]> {
  const rows = await runtime()
    .db.select({
      grant: grants,
      review: { id: reviews.id, number: reviews.number, title: reviews.title },
      now: databaseNow,
    })
    .from(grants)
    .innerJoin(reviews, eq(reviews.id, grants.reviewId))
    .where(and(which, visibleTo(user)))
    .orderBy(desc(grants.createdAt), desc(grants.id))
    .limit(limit);
  return rows.map(
    ({
      grant: { id, givenBy, agent, shownSessionId, tool, rule, vary, calls, used, createdAt, expiresAt, ending },
      review,
      now,
    }) => ({
      id,
      status: ending ?? (used >= calls ? "used_up" : expiresAt <= now ? "expired" : "active"),
      by: givenBy,
      agent,
      session_id: shownSessionId,
      tool,
      rule,
      review,
      vary,
      calls,
      used,
      created_at: createdAt.toISOString(),
      expires_at: expiresAt.toISOString(),
    }),
  );
}

const position = z.tuple([z.iso.datetime(), z.guid()]);

/** Newest first. */
export async function listGrants(user: Caller, query: unknown = {}): Promise<Page<Grant>> {
  authorize(user, "review.follow");
  const { status, limit, cursor } = parseInput(grantsQuery, query);
  const [at, id] = cursor ? readCursor(position, cursor) : [];
  const which = and(
    status === "active" ? and(IN_FORCE, sql`used < calls`) : undefined,
    at ? sql`(${grants.createdAt}, ${grants.id}) < (${at}::timestamptz, ${id}::uuid)` : undefined,
  );
  return toPage(
    await readGrants(user, which, limit + 1),
    limit,
    (grant) => [grant.created_at, grant.id],
    (grant) => grant,
  );
}

/** Anyone who may decide in its queue may revoke it. Asking again changes nothing. */
export async function revokeGrant(user: Caller, id: string): Promise<Grant> {
  authorize(user, "review.decide");
  const read = async () => (isId(id) ? await readGrants(user, eq(grants.id, id), 1) : [])[0];
  const before = await read();
  if (!before) throw new Refusal("not_found", "There is no such grant, or it is not yours to see.");
  await runtime().db.transaction((tx) => endGrants(tx, user, eq(grants.id, id), "revoked"));
  await reopenPassedBy(user, before.id);
  return (await read()) ?? before;
}
