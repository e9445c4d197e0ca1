import { and, asc, gt, lte, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { audit } from "@/db/schema";
import { presentAuditRow } from "@/lib/audit/present";
import { recordAudit } from "@/lib/audit/record";
import type { AuditRow } from "@/lib/audit/types";
import type { Actor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { maskText } from "@/lib/masking/mask";
import { auditScopeOf } from "@/lib/reviews/store/visible";
import { CSV_HEADER, toCsv } from "./csv";
import { attachmentFor } from "./file-name";
import { auditFilters, whereAudit } from "./filters";
import { withSubjects } from "./subjects";

const BATCH = 500;

const FORMATS = {
  jsonl: {
    type: "application/x-ndjson",
    head: "",
    write: async (rows: AuditRow[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join(""),
  },
  csv: {
    type: "text/csv; charset=utf-8",
    head: CSV_HEADER,
    write: async (rows: AuditRow[]) => toCsv(await withSubjects(rows)),
  },
};

export const exportQuery = auditFilters.extend({ format: z.enum(["jsonl", "csv"]).default("jsonl") });

export interface Download {
  headers: Record<string, string>;
  body: ReadableStream<Uint8Array>;
}

/** Reads a batch only when the last has been taken, so neither memory nor a connection is held for a slow reader. */
function streamRows(where: SQL | undefined, { head, write }: (typeof FORMATS)["csv"]): Download["body"] {
  let after: number | undefined;
  return new ReadableStream({
    start: (stream) => (head ? stream.enqueue(Buffer.from(head)) : undefined),
    async pull(stream) {
      const rows = await runtime()
        .db.select()
        .from(audit)
        .where(and(where, after === undefined ? undefined : gt(audit.id, after)))
        .orderBy(asc(audit.id))
        .limit(BATCH);
      if (rows.length) stream.enqueue(Buffer.from(await write(rows.map(presentAuditRow))));
      if (rows.length < BATCH) stream.close();
      after = rows.at(-1)?.id;
    },
  });
}

/** Oldest first, up to the moment of asking. Taking a copy is audited too. */
export async function exportAudit(actor: Actor, query: unknown): Promise<Download> {
  authorize(actor, "audit.read");
  const { format, ...filters } = parseInput(exportQuery, query);
  // Someone may have searched for a secret, and other people read the row that records this.
  const named = { ...filters, q: filters.q && maskText(filters.q) };
  const last = await runtime().db.transaction(async (tx) => {
    // As text: a forged id may be more than a number can hold.
    const [latest] = await tx.select({ id: sql<string | null>`max(id)::text` }).from(audit);
    await recordAudit(tx, actor, { action: "audit.exported", data: { format, filters: named } });
    return latest?.id ?? "0";
  });
  return {
    headers: { "content-type": FORMATS[format].type, "content-disposition": attachmentFor(named, format) },
    body: streamRows(
      and(auditScopeOf(actor), whereAudit(filters), lte(audit.id, sql`${last}::bigint`)),
      FORMATS[format],
    ),
  };
}
