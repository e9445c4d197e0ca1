import { and, asc, gt, lte, max, type SQL } from "drizzle-orm";
import { z } from "zod";
import { audit } from "@/db/schema";
import { authorize } from "@/lib/access/permissions";
import type { Actor } from "@/lib/access/types";
import { parseInput } from "@/lib/parse-input";
import { runtime } from "@/lib/runtime";
import { CSV_HEADER, toCsv } from "./csv";
import { auditFilters, whereAudit } from "./filters";
import { presentAuditRow } from "./present";
import { recordAudit } from "./record";
import type { AuditRow } from "./types";

const BATCH = 500;

const FORMATS = {
  jsonl: {
    type: "application/x-ndjson",
    head: "",
    write: (rows: AuditRow[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join(""),
  },
  csv: { type: "text/csv; charset=utf-8", head: CSV_HEADER, write: toCsv },
};

export const exportQuery = auditFilters.extend({ format: z.enum(["jsonl", "csv"]).default("jsonl") });

export interface Download {
  headers: Record<string, string>;
  body: ReadableStream<Uint8Array>;
}

/** Reads a batch only when the last has been taken, so neither memory nor a connection is held for a slow reader. */
function streamRows(where: SQL | undefined, { head, write }: (typeof FORMATS)["csv"]): Download["body"] {
  let after = 0;
  return new ReadableStream({
    start: (stream) => (head ? stream.enqueue(Buffer.from(head)) : undefined),
    async pull(stream) {
      const rows = await runtime()
        .db.select()
        .from(audit)
        .where(and(where, gt(audit.id, after)))
        .orderBy(asc(audit.id))
        .limit(BATCH);
      if (rows.length) stream.enqueue(Buffer.from(write(rows.map(presentAuditRow))));
      if (rows.length < BATCH) stream.close();
      after = rows.at(-1)?.id ?? after;
    },
  });
}

/** Oldest first, up to the moment of asking. Taking a copy is audited too. */
export async function exportAudit(actor: Actor, query: unknown): Promise<Download> {
  authorize(actor, "audit.read");
  const { format, ...filters } = parseInput(exportQuery, query);
  const last = await runtime().db.transaction(async (tx) => {
    const [latest] = await tx.select({ id: max(audit.id) }).from(audit);
    await recordAudit(tx, actor, { action: "audit.exported", data: { format, filters } });
    return latest?.id ?? 0;
  });
  const name = `holdshort-audit-${new Date().toISOString().slice(0, 10)}.${format}`;
  return {
    headers: { "content-type": FORMATS[format].type, "content-disposition": `attachment; filename="${name}"` },
    body: streamRows(and(whereAudit(filters), lte(audit.id, last)), FORMATS[format]),
  };
}
