import { stringify } from "csv-stringify/sync";
import type { Change } from "@/db/types";
import { type AuditRow, isDecision } from "@/lib/audit/types";
import { escapeHidden } from "@/lib/base/hidden-characters";
import { truncate } from "@/lib/base/text";
import type { TitledRow } from "./types";

/** Excel spills a longer cell into the rows below it, where the rest would be read as cells of its own. */
const MAX_CELL = 32_000;

const field = (name: string) => (row: AuditRow) => (row.data as Record<string, unknown>)[name];

const describeChange = ({ pointer, before, after }: Change) =>
  `${pointer}: ${before ?? "(absent)"} → ${after ?? "(absent)"}`;

const COLUMNS: Record<string, (row: TitledRow) => unknown> = {
  id: (row) => row.id,
  at: (row) => row.at,
  action: (row) => row.action,
  actor_type: (row) => row.actor.type,
  actor: (row) => row.actor.name,
  role: field("role"),
  review_number: (row) => field("number")(row) ?? row.subject?.number,
  review_id: (row) => row.review_id,
  agent: field("agent"),
  tool: field("tool"),
  title: (row) => (isDecision(row) ? row.data.title : row.subject?.title),
  note: field("note"),
  changes: (row) => (isDecision(row) ? row.data.changes.map(describeChange).join("\n") : null),
  data: (row) => JSON.stringify(row.data),
};

function toCell(value: unknown): string | number {
  if (typeof value === "number") return value;
  const text = escapeHidden(typeof value === "string" ? value : "");
  // A spreadsheet runs a cell that starts like a formula, even after white space or in full-width letters.
  return truncate(/^\s*[=+\-@＝＋－＠]/.test(text) ? `'${text}` : text, MAX_CELL);
}

const lines = (cells: (string | number)[][]) => stringify(cells, { quoted_string: true, record_delimiter: "windows" });

/** The byte-order mark makes Excel read the file as UTF-8. */
export const CSV_HEADER = `\ufeff${lines([Object.keys(COLUMNS)])}`;

export const toCsv = (rows: TitledRow[]): string =>
  lines(rows.map((row) => Object.values(COLUMNS).map((read) => toCell(read(row)))));
