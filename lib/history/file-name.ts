import type { AuditFilters } from "./filters";

/** For each filter. With all of them, a name stays within what a file system takes. */
const PART_LENGTH = 30;

const slug = (text: string): string =>
  [...text.replace(/[^\p{L}\p{N}@.+]+/gu, "-")].slice(0, PART_LENGTH).join("").replace(/^-|-$/g, "");

function nameActions(actions: string): string {
  const names = actions.replaceAll("review.", "").split(",");
  return names.join("+").length > 2 * PART_LENGTH ? `${names.length}-actions` : names.join("+");
}

/** Says which rows the file holds. Unless a filter ends them, they reach to the day of the export. */
function nameOf({ q, action, actor, agent, tool, from, to, zone, ...one }: AuditFilters): string {
  const review = one.review_number ?? one.review_id?.slice(-12);
  const filters = { search: q, by: actor, agent, tool, review, row: one.id, from, to, in: (from || to) && zone };
  const parts = Object.entries(filters).flatMap(([name, value]) => (value ? `${name}-${slug(String(value))}` : []));
  if (action) parts.unshift(nameActions(action));
  if (parts.length === 0) parts.push("all");
  if (!to) parts.push(`as-of-${new Date().toISOString().slice(0, 10)}`);
  return ["holdshort-audit", ...parts].join("_");
}

/** The Content-Disposition header of an export. */
export function attachmentFor(filters: AuditFilters, format: string): string {
  const name = `${nameOf(filters)}.${format}`;
  return `attachment; filename="${name.replace(/[^ -~]/g, "-")}"; filename*=UTF-8''${encodeURIComponent(name)}`;
}
