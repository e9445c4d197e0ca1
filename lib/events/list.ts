import { and, eq, gt, lte, notInArray } from "drizzle-orm";
import { z } from "zod";
import { audit, auditSeals } from "@/db/schema";
import type { Access, Caller } from "@/lib/base/actors";
import { pageQuery } from "@/lib/base/input/paging";
import { parseInput } from "@/lib/base/input/parse-input";
import { MAX_WAIT_SECONDS } from "@/lib/base/limits";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { recheck } from "@/lib/credentials/recheck";
import { visibleTo } from "@/lib/reviews/store/visible";
import { KEPT_FROM_AGENTS } from "./audience";
import { lastPlace, type Place, placeOf, toCursor } from "./cursor";
import { presentEvent, selectEvents } from "./present";
import type { Event, EventPage } from "./types";
import { mayWait, untilNews } from "./waiting";

export const eventQuery = z.object({
  cursor: pageQuery.cursor.describe("The last `next_cursor`, or `now`. Without it, the feed starts at the beginning."),
  wait: z.coerce
    .number()
    .min(0)
    .max(MAX_WAIT_SECONDS)
    .default(0)
    .describe("For how many seconds to wait while there is no event."),
  limit: pageQuery.limit,
});

async function readAfter(caller: Caller, [after]: Place, limit: number): Promise<{ items: Event[]; reached: Place }> {
  // The end is fixed first, so that the cursor passes only what the query below has looked at.
  const end = await lastPlace();
  if (end[0] === after) return { items: [], reached: end };

  const agent = caller.type === "agent" ? caller.name : null;
  const rows = await selectEvents(runtime().db)
    .innerJoin(auditSeals, eq(auditSeals.auditId, audit.id))
    .where(
      and(
        gt(auditSeals.position, after),
        lte(auditSeals.position, end[0]),
        visibleTo(caller),
        agent === null ? undefined : notInArray(audit.action, KEPT_FROM_AGENTS),
      ),
    )
    .orderBy(auditSeals.position)
    .limit(limit);
  const lastOfFullPage = rows[limit - 1];
  return {
    items: rows.map((row) => presentEvent(row, agent)),
    reached: lastOfFullPage ? await lastPlace(eq(auditSeals.auditId, lastOfFullPage.entry.id)) : end,
  };
}

/** In the order of sealing, oldest first. `signal` is aborted when the caller hangs up. */
export async function listEvents(access: Access, query: unknown, signal?: AbortSignal): Promise<EventPage> {
  authorize(access.caller, "review.read");
  const { cursor, wait, limit } = parseInput(eventQuery, query);
  const end = Date.now() + wait * 1000;
  let page = await readAfter(access.caller, await placeOf(cursor), limit);
  while (page.items.length === 0 && mayWait(signal) && Date.now() < end) {
    await untilNews(access, page.reached[0], end - Date.now(), signal);
    if (signal?.aborted) break;
    access = await recheck(access);
    // The place is checked anew, since the database may have been restored meanwhile.
    page = await readAfter(access.caller, await placeOf(toCursor(page.reached)), limit);
  }
  return { items: page.items, next_cursor: toCursor(page.reached) };
}
