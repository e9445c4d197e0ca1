import { and, eq, ne } from "drizzle-orm";
import { z } from "zod";
import { reviews } from "@/db/schema";
import type { UserActor } from "@/lib/base/actors";
import { pageQuery, toPage } from "@/lib/base/input/paging";
import { parseInput } from "@/lib/base/input/parse-input";
import { MAX_ID_LENGTH } from "@/lib/base/limits";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { presentHead } from "@/lib/reviews/core/present";
import { findStop } from "@/lib/reviews/core/stops";
import { after, ORDER_BY, positionIn } from "@/lib/reviews/store/order";
import { visibleTo } from "@/lib/reviews/store/visible";
import type { SessionPage } from "@/lib/reviews/types";

const OTHER_AGENTS = 10;

const sessionQuery = z.object({
  agent: z
    .string()
    .regex(/^[^\0]+$/, "Not the name of an agent")
    .max(MAX_ID_LENGTH),
  id: z.string().min(1).max(MAX_ID_LENGTH),
  ...pageQuery,
});

/** Agents choose their own session ids, so two may use the same one. A session is therefore one agent's. */
export async function readSession(user: UserActor, input: unknown): Promise<SessionPage> {
  authorize(user, "review.follow");
  const { agent, id, limit, cursor } = parseInput(sessionQuery, input);
  const { db } = runtime();
  const underId = and(eq(reviews.sessionId, id), visibleTo(user));
  const own = and(underId, eq(reviews.agent, agent));
  const [rows, total, others] = await Promise.all([
    db
      .select()
      .from(reviews)
      .where(and(own, after("oldest", cursor)))
      .orderBy(...ORDER_BY.oldest)
      .limit(limit + 1),
    db.$count(reviews, own),
    db
      .selectDistinct({ agent: reviews.agent })
      .from(reviews)
      .where(and(underId, ne(reviews.agent, agent)))
      .orderBy(reviews.agent)
      .limit(OTHER_AGENTS),
  ]);
  const page = toPage(
    rows,
    limit,
    (row) => positionIn("oldest", row),
    (row) => presentHead(user, row),
  );
  return {
    ...page,
    total,
    other_agents: others.map((other) => other.agent),
    stop: total ? await findStop(db, agent, id) : null,
  };
}
