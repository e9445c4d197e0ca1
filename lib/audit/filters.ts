import { and, eq, gte, inArray, lte, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { audit, reviews } from "@/db/schema";
import { MAX_ID_LENGTH } from "@/lib/limits";

const id = z.guid("Must be a review's id");

const name = z.string().min(1).max(MAX_ID_LENGTH).optional();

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

export const auditFilters = z.object({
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
  agent: name.describe("Rows about this agent, whoever acted."),
  tool: name.describe("Rows about calls of this tool."),
  from: moment.optional().describe("The earliest time, included. A date alone is the start of that day in UTC."),
  to: moment.optional().describe("The latest time, included. A date alone is the end of that day in UTC."),
});

const byActor = (actor: string): SQL =>
  id.safeParse(actor).success
    ? sql`(${eq(audit.actorId, actor.toLowerCase())} or ${eq(audit.actorName, actor)})`
    : inArray(audit.actorName, [actor, actor.toLowerCase()]);

export type AuditFilters = z.output<typeof auditFilters>;

export const whereAudit = ({
  review_id,
  review_number,
  action,
  actor,
  agent,
  tool,
  from,
  to,
}: AuditFilters): SQL | undefined =>
  and(
    review_id ? eq(audit.reviewId, review_id) : undefined,
    review_number ? eq(audit.reviewId, sql`(select id from ${reviews} where number = ${review_number})`) : undefined,
    action ? eq(audit.action, action) : undefined,
    actor ? byActor(actor) : undefined,
    agent ? eq(audit.agent, agent) : undefined,
    tool ? eq(audit.tool, tool) : undefined,
    from ? gte(audit.at, new Date(from)) : undefined,
    to ? lte(audit.at, new Date(to.includes("T") ? to : `${to}T23:59:59.999Z`)) : undefined,
  );
