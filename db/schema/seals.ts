import { sql } from "drizzle-orm";
import { bigint, boolean, check, pgTable, text } from "drizzle-orm/pg-core";
import { bytes } from "../columns";

/**
 * Gives each committed audit row its place in one sequence with no gaps. Audit ids cannot serve: they are drawn
 * before the commit, so a lower one may appear after a higher one. Append-only, like the audit table.
 */
export const auditSeals = pgTable("audit_seals", {
  position: bigint({ mode: "number" }).primaryKey(),
  auditId: bigint({ mode: "number" }).notNull().unique(),
  /** Of the row and the hash before it. */
  hash: bytes().notNull(),
  /** Ties the hash to its position, under the secret. */
  mark: bytes().notNull(),
});

/** The newest signed head of each block of seals, in the very text that was signed. */
export const auditHeads = pgTable("audit_heads", {
  block: bigint({ mode: "number" }).primaryKey(),
  position: bigint({ mode: "number" }).notNull(),
  hash: text().notNull(),
  settledId: bigint({ mode: "number" }).notNull(),
  signedAt: text().notNull(),
  publicKey: text().notNull(),
  signature: text().notNull(),
});

/** Tells the sealer when it has nothing to do. Which rows it seals is decided by the signed head alone. */
export const sealerProgress = pgTable(
  "sealer_progress",
  {
    id: boolean().primaryKey().default(true),
    /** Every audit id up to this one is sealed, or will never be committed. */
    settledId: bigint({ mode: "number" }).notNull(),
  },
  (table) => [check("sealer_progress_has_one_row", sql`${table.id}`)],
);

/** How far each follower has read the sealed sequence. */
export const followers = pgTable("followers", {
  name: text({ enum: ["notifications", "model"] }).primaryKey(),
  position: bigint({ mode: "number" }).notNull(),
});
