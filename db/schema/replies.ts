import { bigint, index, pgTable, uuid } from "drizzle-orm/pg-core";
import { exactText } from "../columns";
import { users } from "./accounts";

/** Notes that a user keeps, to add to a decision with one click. */
export const savedReplies = pgTable(
  "saved_replies",
  {
    id: bigint({ mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
    userId: uuid()
      .notNull()
      .references(() => users.id),
    text: exactText().notNull(),
  },
  (table) => [index("saved_replies_by_user").on(table.userId)],
);
