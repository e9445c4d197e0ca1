import { and, eq, gte, inArray, lte, type SQL, sql } from "drizzle-orm";
import { DateTime, IANAZone } from "luxon";
import { z } from "zod";
import { audit, reviews } from "@/db/schema";
import { MAX_ID_LENGTH } from "@/lib/base/limits";
import { matching } from "@/lib/reviews/store/search";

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
  q: z
    .string()
    .max(MAX_ID_LENGTH)
    .optional()
    .describe(
      "Rows about the reviews that hold all these words, in an argument's value or wherever a search of reviews looks.",
    ),
  id: z.coerce.number().int().optional().describe("One row."),
  review_id: id.optional(),
  review_number: z.coerce.number().int().positive().optional(),
  action: z
    .string()
    .max(2000)
    .refine(
      (list) => list.split(",").every((action) => /^[a-z_]{1,50}\.[a-z_]{1,50}$/.test(action)),
      "Must be an action such as review.approved, or several with commas between",
    )
    .optional()
    .describe("One or more actions, with commas between. An approval with edits is `review.edited`."),
  actor: z
    .string()
    .min(1)
    .max(320)
    .optional()
    .describe("A user's email address, an agent's name, or the id of either."),
  agent: name.describe("Rows about this agent, whoever acted."),
  tool: name.describe("Rows about calls of this tool."),
  from: moment.optional().describe("The earliest time, included. A date alone is the start of that day."),
  to: moment.optional().describe("The latest time, included. A date alone is the end of that day."),
  zone: z
    .string()
    .max(64)
    .refine(IANAZone.isValidZone, "Must be a time zone such as Europe/Paris")
    .optional()
    .describe("The time zone of a date in `from` or `to`, such as `Europe/Paris`. UTC if left out."),
});

const byActor = (actor: string): SQL =>
  id.safeParse(actor).success
    ? sql`(${eq(audit.actorId, actor.toLowerCase())} or ${eq(audit.actorName, actor)})`
    : inArray(audit.actorName, [actor, actor.toLowerCase()]);

export type AuditFilters = z.output<typeof auditFilters>;

function bySearch(search: string): SQL | undefined {
  const found = matching(search);
  return found && sql`${audit.reviewId} in (select id from ${reviews} where ${found})`;
}

function instantOf(moment: string, edge: "startOf" | "endOf", zone = "UTC"): SQL {
  const time = moment.includes("T") ? Date.parse(moment) : DateTime.fromISO(moment, { zone })[edge]("day").toMillis();
  // As a number, since a day at either end of the calendar may reach into a year that the database cannot read.
  return sql`to_timestamp(${time / 1000}::float8)::timestamptz(3)`;
}

export function whereAudit(filters: AuditFilters): SQL | undefined {
  const { q, id, review_id, review_number, action, actor, agent, tool, from, to, zone } = filters;
  return and(
    q ? bySearch(q) : undefined,
    id === undefined ? undefined : eq(audit.id, id),
    review_id ? eq(audit.reviewId, review_id) : undefined,
    review_number ? eq(audit.reviewId, sql`(select id from ${reviews} where number = ${review_number})`) : undefined,
    action ? inArray(audit.action, action.split(",")) : undefined,
    actor ? byActor(actor) : undefined,
    agent ? eq(audit.agent, agent) : undefined,
    tool ? eq(audit.tool, tool) : undefined,
    from ? gte(audit.at, instantOf(from, "startOf", zone)) : undefined,
    to ? lte(audit.at, instantOf(to, "endOf", zone)) : undefined,
  );
}
