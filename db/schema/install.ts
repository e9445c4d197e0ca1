import { sql } from "drizzle-orm";
import { boolean, check, pgTable, text } from "drizzle-orm/pg-core";
import { instant, structure } from "../columns";
import type { Handover } from "../types";

export const install = pgTable(
  "install",
  {
    id: boolean().primaryKey().default(true),
    secretFingerprint: text().notNull(),
    /** The secrets that were rotated out, encrypted under the one in force. */
    earlierSecrets: text(),
    /** One for each rotation, oldest first. */
    handovers: structure<Handover[]>().notNull().default(sql`'[]'`),
    createdAt: instant().notNull().defaultNow(),
  },
  (table) => [check("install_has_one_row", sql`${table.id}`)],
);
