import { boolean, index, integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { exactText, instant, structure } from "../columns";
import type { ActorRef } from "../types";

/** Every version is kept. The highest is in force. */
export const policies = pgTable("policies", {
  version: integer().primaryKey(),
  /** As it was written, comments and all. */
  source: exactText().notNull(),
  document: structure<object>().notNull(),
  appliedBy: structure<ActorRef>().notNull(),
  appliedAt: instant().notNull().defaultNow(),
});

/** The members in the policy in force, by address, so that one can be listed before the account exists. */
export const queueMembers = pgTable(
  "queue_members",
  { queue: text().notNull(), email: text().notNull(), isLead: boolean().notNull().default(false) },
  (table) => [primaryKey({ columns: [table.queue, table.email] }), index("queue_members_by_email").on(table.email)],
);
