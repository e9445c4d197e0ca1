import { boolean, pgTable, uuid } from "drizzle-orm/pg-core";
import { users } from "./accounts";
import { level } from "./levels";

/** What a user wants to be emailed about. Without a row, the defaults of their role hold. */
export const emailChoices = pgTable("email_choices", {
  userId: uuid()
    .primaryKey()
    .references(() => users.id),
  /** The lowest priority of a new review. Null for none. */
  newFrom: level(),
  reminders: boolean().notNull(),
  escalations: boolean().notNull(),
});
