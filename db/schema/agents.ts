import { pgTable, text, uuid } from "drizzle-orm/pg-core";
import { instant } from "../columns";

/** An agent is never renamed or removed, so other tables refer to it by name. */
export const agents = pgTable("agents", {
  id: uuid().primaryKey().defaultRandom(),
  name: text().notNull().unique(),
  createdAt: instant().notNull().defaultNow(),
});
