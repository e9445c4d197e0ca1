import { z } from "zod";
import { refuseFields } from "@/lib/base/errors";
import { MAX_PAGE_SIZE } from "@/lib/base/limits";

export const pageQuery = {
  limit: z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).default(50),
  cursor: z.string().max(500).optional().describe("The `next_cursor` of the page before."),
};

export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}

/** Makes a page from rows that were fetched with a limit of one more than `limit`. */
export function toPage<Row, Item>(
  rows: Row[],
  limit: number,
  positionOf: (row: Row) => unknown,
  present: (row: Row) => Item,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: rows.slice(0, limit).map(present),
    next_cursor: last === undefined ? null : Buffer.from(JSON.stringify(positionOf(last))).toString("base64url"),
  };
}

export function readCursor<Schema extends z.ZodType>(position: Schema, cursor: string): z.output<Schema> {
  try {
    return position.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw refuseFields("invalid_request", "The request is not valid", [
      { pointer: "/cursor", detail: "Not a cursor of this list in this order" },
    ]);
  }
}
