import { and, desc, eq, lt, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { agents, audit, users } from "@/db/schema";
import { presentAuditRow } from "@/lib/audit/present";
import type { AuditRow } from "@/lib/audit/types";
import type { Actor } from "@/lib/base/actors";
import { type Page, pageQuery, readCursor, toPage } from "@/lib/base/input/paging";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { auditScopeOf } from "@/lib/reviews/store/visible";
import { auditFilters, whereAudit } from "./filters";

export const auditQuery = auditFilters.extend(pageQuery);

/** Only names are indexed, and a user's address or an agent's name never changes. */
async function whereNamed(actor: string | undefined): Promise<SQL | undefined> {
  const { data: id } = z.guid().safeParse(actor);
  if (!id) return undefined;
  const { db } = runtime();
  const [known] = await db
    .select({ name: users.email })
    .from(users)
    .where(eq(users.id, id))
    .unionAll(db.select({ name: agents.name }).from(agents).where(eq(agents.id, id)));
  return known && eq(audit.actorName, known.name);
}

function olderThan(id: number, byClock: boolean): SQL {
  if (!byClock) return lt(audit.id, id);
  return sql`(${audit.at}, ${audit.id}) < ((select at from audit where id = ${id}), ${id}::bigint)`;
}

/** Newest first. */
export async function listAudit(actor: Actor, query: unknown): Promise<Page<AuditRow>> {
  authorize(actor, "audit.read");
  const { limit, cursor, ...filters } = parseInput(auditQuery, query);
  // Ids rise with time, but PostgreSQL does not know it, and would walk through all that came after a range.
  const byClock = Boolean(filters.from || filters.to);
  const rest = cursor ? olderThan(readCursor(z.int().positive(), cursor), byClock) : undefined;
  const rows = await runtime()
    .db.select()
    .from(audit)
    .where(and(auditScopeOf(actor), whereAudit(filters), await whereNamed(filters.actor), rest))
    .orderBy(...(byClock ? [desc(audit.at)] : []), desc(audit.id))
    .limit(limit + 1);
  return toPage(rows, limit, (row) => row.id, presentAuditRow);
}
