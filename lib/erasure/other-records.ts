// Where a customer's details can be apart from reviews.
import { and, eq, gt, isNotNull, isNull, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { audit, channels, grants, policies, savedReplies, stops, tasks, tools } from "@/db/schema";
import { eraseTexts } from "@/lib/audit/chain/erasures";
import { joinText } from "@/lib/audit/text";
import { runtime } from "@/lib/base/runtime";
import type { Holds } from "./matcher";
import type { Erasure } from "./types";

const BATCH = 2000;

/** Removes the text from one record. */
export type Removal = (tx: Transaction) => Promise<unknown>;

/** Gives an id that holds the text another value, and the same one each time. */
export type Rename = (id: string) => string;

/** Reads a table in batches, each of which begins after the last row of the one before. */
async function* inBatches<Row>(read: (after: Row | undefined) => Promise<Row[]>): AsyncGenerator<Row> {
  for (let rows = await read(undefined); rows.length > 0; rows = await read(rows.at(-1))) yield* rows;
}

async function scanAudit(holds: Holds): Promise<{ removals: Removal[]; kept: number }> {
  const { id, reviewId, actorName, data, text } = audit;
  const rows = inBatches<Pick<typeof audit.$inferSelect, "id" | "reviewId" | "actorName" | "data" | "text">>((after) =>
    runtime()
      .db.select({
        id,
        reviewId,
        actorName,
        data,
        text: sql<string | null>`case when ${isNull(reviewId)} then ${text} end`,
      })
      .from(audit)
      .where(after && gt(id, after.id))
      .orderBy(id)
      .limit(BATCH),
  );
  const removals: Removal[] = [];
  let kept = 0;
  for await (const row of rows) {
    if (holds([row.actorName, row.data])) kept++;
    if (row.text !== null && holds(joinText(row) ?? row.text)) removals.push((tx) => eraseTexts(tx, eq(id, row.id)));
  }
  return { removals, kept };
}

async function scanTasks(holds: Holds, rename: Rename): Promise<Removal[]> {
  const rows = inBatches<typeof tasks.$inferSelect>((after) =>
    runtime()
      .db.select()
      .from(tasks)
      .where(after && sql`(agent, task_id) > (${after.agent}, ${sql.param(after.taskId, tasks.taskId)})`)
      .orderBy(tasks.agent, tasks.taskId)
      .limit(BATCH),
  );
  const removals: Removal[] = [];
  for await (const { agent, taskId } of rows) {
    const own = and(eq(tasks.agent, agent), eq(tasks.taskId, taskId));
    if (holds(taskId))
      removals.push((tx) =>
        tx
          .update(tasks)
          .set({ taskId: rename(taskId) })
          .where(own),
      );
  }
  return removals;
}

/** A grant that loses its session, or what it lets vary, passes fewer calls and never more. */
async function scanGrants(holds: Holds, rename: Rename): Promise<Removal[]> {
  const rows = await runtime()
    .db.select({ id: grants.id, sessionId: grants.sessionId, vary: grants.vary })
    .from(grants);
  return rows
    .filter(({ sessionId, vary }) => holds([sessionId, vary]))
    .map(({ id, sessionId, vary }) => (tx) => {
      const session = holds(sessionId) && { sessionId: rename(sessionId), shownSessionId: rename(sessionId) };
      return tx
        .update(grants)
        .set({ ...session, vary: vary.filter((pointer) => !holds(pointer)) })
        .where(eq(grants.id, id));
    });
}

/** `kept` is where the text stays. A stop keeps its session's id, since the run would go on without it, and a tool's schema checks its calls. */
export async function scanOtherRecords(
  holds: Holds,
  rename: Rename,
): Promise<{ removals: Removal[]; kept: Erasure["kept"] }> {
  const { db } = runtime();
  const history = await scanAudit(holds);
  const registered = await db.select().from(tools);
  const stopped = await db.select().from(stops);
  const replies = await db.select().from(savedReplies);
  const failing = await db.select().from(channels).where(isNotNull(channels.lastError));
  const versions = await db.select({ version: policies.version, source: policies.source }).from(policies);
  const removals: Removal[] = [
    ...history.removals,
    ...(await scanTasks(holds, rename)),
    ...(await scanGrants(holds, rename)),
    ...stopped
      .filter(({ note }) => holds(note))
      .map<Removal>(
        ({ agent, sessionId }) =>
          (tx) =>
            tx
              .update(stops)
              .set({ note: null })
              .where(and(eq(stops.agent, agent), eq(stops.sessionId, sessionId))),
      ),
    ...replies
      .filter(({ text }) => holds(text))
      .map<Removal>(
        ({ id }) =>
          (tx) =>
            tx.delete(savedReplies).where(eq(savedReplies.id, id)),
      ),
    ...failing
      .filter(({ lastError }) => holds(lastError))
      .map<Removal>(
        ({ id }) =>
          (tx) =>
            tx.update(channels).set({ lastError: "The receiver's answer was erased." }).where(eq(channels.id, id)),
      ),
  ];
  const kept = {
    audit_rows: history.kept,
    tools: registered.filter(({ description, inputSchema }) => holds([description, inputSchema])).length,
    stops: stopped.filter(({ sessionId }) => holds(sessionId)).length,
    policy_versions: versions
      .filter(({ source }) => holds(source))
      .map(({ version }) => version)
      .sort((a, b) => a - b),
  };
  return { removals, kept };
}
