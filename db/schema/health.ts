import { sql } from "drizzle-orm";
import { bigint, boolean, check, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { instant, structure } from "../columns";
import { agents } from "./agents";

/** Without its row, the defaults hold. */
export const healthSettings = pgTable(
  "health_settings",
  { id: boolean().primaryKey().default(true), thresholds: structure<Record<string, number>>().notNull() },
  (table) => [check("health_settings_has_one_row", sql`${table.id}`)],
);

/** The signals that have turned bad and not yet recovered. */
export const alerts = pgTable(
  "alerts",
  {
    agent: text()
      .notNull()
      .references(() => agents.name),
    signal: text().notNull(),
    raisedAt: instant().notNull().defaultNow(),
    /** The `alert.raised` row, whose id is also the alert's. */
    auditId: bigint({ mode: "number" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.agent, table.signal] })],
);
