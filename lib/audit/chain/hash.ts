import { hash } from "node:crypto";
import { sql } from "drizzle-orm";
import type { StoredRow } from "./types";

/** What is hashed, in this order. It is part of the file format, so it never changes. */
export const COLUMNS = [
  "id",
  "at",
  "action",
  "actor_type",
  "actor_id",
  "actor_name",
  "review_id",
  "agent",
  "tool",
  "data",
] as const;

// The same text whatever the session's settings. `to_char` alone would write a year BC like the year AD.
const AT = `to_char(audit.at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"')
  || case when audit.at < '0001-01-01Z' then ' BC' else '' end`;

/** Selects a `StoredRow` from `audit`. */
export const STORED_ROW = sql.raw(
  COLUMNS.map((name) => `${name === "at" ? AT : `audit.${name}::text`} as "${name}"`).join(", "),
);

export const toStoredRow = (row: Record<string, unknown>) => COLUMNS.map((name) => row[name]) as StoredRow;

/** Stands before the first row. */
export const ORIGIN = "0".repeat(64);
/** Stands before a row that was sealed after a damaged end, so that no later signature makes the damage good. */
export const BREAK = "f".repeat(64);

export const hashLink = (previous: string, position: number, row: StoredRow): string =>
  hash("sha256", JSON.stringify([previous, String(position), ...row]));
