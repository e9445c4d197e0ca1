import { and, desc, eq, gte, inArray, lt, lte, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { audit, reviews } from "@/db/schema";
import { authorize } from "@/lib/access/permissions";
import type { Actor } from "@/lib/access/types";
import { type Page, pageQuery, readCursor, toPage } from "@/lib/paging";
import { parseInput } from "@/lib/parse-input";
import { runtime } from "@/lib/runtime";
import { presentAuditRow } from "./present";
import type { AuditRow } from "./types";

const id = z.guid("Must be a review's id");
const position = z.int().positive();

const moment = z
  .union(
    [z.iso.datetime({ offset: true }), z.iso.date()],
    "Must be a date such as 2026-12-01, or a time such as 2026-12-01T09:30:00Z",
  )
  // The database reads years of four digits, and has no year 0.
  .refine((text) => {
    const year = new Date(text).getUTCFullYear();
    return Number.isNaN(year) || (year >= 1 && year <= 9999);
  }, "Must be between the years 1 and 9999");

export const auditQuery = z.object({
  review_id: id.optional(),
  review_number: z.coerce.number().int().positive().optional(),
  action: z
    .string()
    .regex(/^[a-z_]{1,50}\.[a-z_]{1,50}$/, "Must be an action such as review.approved")
    .optional(),
  actor: z
    .string()
    .min(1)
    .max(320)
    .optional()
    .describe("A user's email address, an agent's name, or the id of either."),
  from: moment.optional().describe("The earliest time, included. A date alone is the start of that day in UTC."),
  to: moment.optional().describe("The latest time, included. A date alone is the end of that day in UTC."),
  ...pageQuery,
});

const byActor = (actor: string): SQL =>
  id.safeParse(actor).success
    ? sql`(${eq(audit.actorId, actor.toLowerCase())} or ${eq(audit.actorName, actor)})`
    : inArray(audit.actorName, [actor, actor.toLowerCase()]);

/** Newest first. */
export async function listAudit(actor: Actor, query: unknown): Promise<Page<AuditRow>> {
  authorize(actor, "audit.read");
  const { review_id, review_number, action, from, to, limit, cursor, ...filter } = parseInput(auditQuery, query);
  const { db } = runtime();
  const numbered = (number: number) => db.select({ id: reviews.id }).from(reviews).where(eq(reviews.number, number));

  const rows = await db
    .select()
    .from(audit)
    .where(
      and(
        review_id ? eq(audit.reviewId, review_id) : undefined,
        review_number ? eq(audit.reviewId, numbered(review_number)) : undefined,
        action ? eq(audit.action, action) : undefined,
        filter.actor ? byActor(filter.actor) : undefined,
        from ? gte(audit.at, new Date(from)) : undefined,
        to ? lte(audit.at, new Date(to.includes("T") ? to : `${to}T23:59:59.999Z`)) : undefined,
        cursor ? lt(audit.id, readCursor(position, cursor)) : undefined,
      ),
    )
    .orderBy(desc(audit.id))
    .limit(limit + 1);
  return toPage(rows, limit, (row) => row.id, presentAuditRow);
}
