import { sql } from "drizzle-orm";
import { bigint, boolean, check, pgTable } from "drizzle-orm/pg-core";

/**
 * Gives each committed audit row its place in one sequence with no gaps. Audit ids cannot serve: they are drawn
 * before the commit, so a lower one may appear after a higher one. Append-only, like the audit table.
 */
export const auditSeals = pgTable("audit_seals", {
  position: bigint({ mode: "number" }).primaryKey(),
  auditId: bigint({ mode: "number" }).notNull().unique(),
});

/** Spares the sealer from looking at old rows. Without its row, the sealer looks at all of them once. */
export const sealerProgress = pgTable(
  "sealer_progress",
  {
    id: boolean().primaryKey().default(true),
    /** Every audit id up to this one is sealed, or will never be committed. */
    settledId: bigint({ mode: "number" }).notNull(),
  },
  (table) => [check("sealer_progress_has_one_row", sql`${table.id}`)],
);
