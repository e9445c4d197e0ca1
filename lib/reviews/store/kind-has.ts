import { type SQL, sql } from "drizzle-orm";
import { kindsWhere } from "@/lib/payloads/kinds";

/** Picks the reviews whose kind has a trait. The names are written out, so that a partial index can match them. */
export function kindHas(trait: "asksQuestion" | "handsOnState", table: "reviews" | "again" = "reviews"): SQL {
  const names = kindsWhere((traits) => traits[trait]).map((kind) => `'${kind}'`);
  return sql.raw(`(${table}.kind in (${names.join(", ")}))`);
}
