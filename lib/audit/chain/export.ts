import type { Actor } from "@/lib/base/actors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { recordAudit } from "../record";
import { COLUMNS } from "./hash";
import { type Extent, readExtent, readLinks } from "./read";
import type { Link } from "./types";

export const FORMAT = "holdshort-audit-chain";
export const VERSION = 2;

function toLine({ position, hash, auditId, row, text, erasure, head }: Link): string {
  const named: Record<string, unknown> = {};
  if (row) for (const [i, name] of COLUMNS.entries()) named[name] = row[i];
  return `${JSON.stringify({ position, hash, ...(row ? { row: named } : { removed_id: auditId }), text, erasure, head })}\n`;
}

async function* lines(extent: Extent): AsyncGenerator<string> {
  const { head, handovers } = extent;
  yield `${JSON.stringify({ format: FORMAT, version: VERSION, head, handovers })}\n`;
  for await (const links of readLinks(extent)) yield links.map(toLine).join("");
}

/** The sealed history as it is stored, damage included, in pieces of text. Taking a copy is audited too. */
export async function exportChain(actor: Actor): Promise<AsyncGenerator<string>> {
  authorize(actor, "audit.verify");
  const extent = await readExtent();
  await runtime().db.transaction((tx) =>
    recordAudit(tx, actor, { action: "audit.exported", data: { format: "chain", filters: {} } }),
  );
  return lines(extent);
}
