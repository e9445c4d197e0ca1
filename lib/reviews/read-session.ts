import { and, eq, ne } from "drizzle-orm";
import { z } from "zod";
import { reviews } from "@/db/schema";
import { authorize } from "@/lib/access/permissions";
import type { UserActor } from "@/lib/access/types";
import { MAX_ID_LENGTH } from "@/lib/limits";
import { pageQuery, toPage } from "@/lib/paging";
import { parseInput } from "@/lib/parse-input";
import { runtime } from "@/lib/runtime";
import { after, ORDER_BY, positionIn } from "./order";
import { presentHead } from "./present";
import type { SessionPage } from "./types";
import { visibleTo } from "./visible";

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
  return { ...page, total, other_agents: others.map((other) => other.agent) };
}
