import { and, inArray, notInArray, sql } from "drizzle-orm";
import { reviews } from "@/db/schema";
import type { UserActor } from "@/lib/base/actors";
import { MAX_PAGE_SIZE } from "@/lib/base/limits";
import { runtime } from "@/lib/base/runtime";
import { presentHead } from "@/lib/reviews/core/present";
import { visibleTo } from "@/lib/reviews/store/visible";
import { turnKey } from "@/lib/reviews/turns";
import type { QueuePage } from "@/lib/reviews/types";
import { readQueue } from "./read-queue";

/** A page of the queue. With no view or filter to narrow it, a turn is not cut in two by the end of the page. */
export async function readWholeTurns(user: UserActor, query: Record<string, string>): Promise<QueuePage> {
  const page = await readQueue(user, query);
  const narrowed = Object.keys(query).some((name) => name !== "cursor" && name !== "sort");
  const groups = page.items.flatMap((item) => item.group_id ?? []);
  if (narrowed || page.next_cursor === null || groups.length === 0) return page;

  const listed = page.items.map((item) => item.id);
  const rows = await runtime()
    .db.select()
    .from(reviews)
    .where(
      and(sql`status = 'pending'`, inArray(reviews.groupId, groups), notInArray(reviews.id, listed), visibleTo(user)),
    )
    .orderBy(reviews.number)
    .limit(MAX_PAGE_SIZE);
  const turns = new Set(page.items.map(turnKey));
  const rest = rows.map((row) => presentHead(user, row)).filter((item) => turns.has(turnKey(item)));
  return { ...page, items: [...page.items, ...rest] };
}
