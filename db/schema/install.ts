import { sql } from "drizzle-orm";
import { bigint, boolean, check, pgTable, text } from "drizzle-orm/pg-core";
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
    /** Reviews from this number up have today's masks. Null until the first look, and 0 once all have. */
    remaskedFrom: bigint({ mode: "number" }),
    /** While this is on, a password signs a user in only as far as adding their first passkey. */
    requirePasskeys: boolean().notNull().default(false),
  },
  (table) => [check("install_has_one_row", sql`${table.id}`)],
);
