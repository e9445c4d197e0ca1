import { sql } from "drizzle-orm";
import { boolean, check, pgTable, text } from "drizzle-orm/pg-core";
import { instant } from "../columns";

export const install = pgTable(
  "install",
  {
    id: boolean().primaryKey().default(true),
    secretFingerprint: text().notNull(),
    createdAt: instant().notNull().defaultNow(),
  },
  (table) => [check("install_has_one_row", sql`${table.id}`)],
);
