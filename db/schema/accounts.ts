import { pgTable, text, uuid } from "drizzle-orm/pg-core";
import { exactText, instant } from "../columns";
import { ROLES } from "../types";

export const users = pgTable("users", {
  id: uuid().primaryKey().defaultRandom(),
  /** In lower case. */
  email: text().notNull().unique(),
  name: exactText().notNull(),
  role: text({ enum: ROLES }).notNull(),
  createdAt: instant().notNull().defaultNow(),
  disabledAt: instant(),
});
