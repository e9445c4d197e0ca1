import { and, desc, lt } from "drizzle-orm";
import { z } from "zod";
import { audit } from "@/db/schema";
import { authorize } from "@/lib/access/permissions";
import type { Actor } from "@/lib/access/types";
import { type Page, pageQuery, readCursor, toPage } from "@/lib/paging";
import { parseInput } from "@/lib/parse-input";
import { runtime } from "@/lib/runtime";
import { auditFilters, whereAudit } from "./filters";
import { presentAuditRow } from "./present";
import type { AuditRow } from "./types";

export const auditQuery = auditFilters.extend(pageQuery);

/** Newest first. */
export async function listAudit(actor: Actor, query: unknown): Promise<Page<AuditRow>> {
  authorize(actor, "audit.read");
  const { limit, cursor, ...filters } = parseInput(auditQuery, query);
  const rows = await runtime()
    .db.select()
    .from(audit)
    .where(and(whereAudit(filters), cursor ? lt(audit.id, readCursor(z.int().positive(), cursor)) : undefined))
    .orderBy(desc(audit.id))
    .limit(limit + 1);
  return toPage(rows, limit, (row) => row.id, presentAuditRow);
}
