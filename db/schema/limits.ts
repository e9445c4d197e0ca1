import { bigint, index, numeric, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { exactText, instant } from "../columns";

/** What each call that a rule with limits allowed has taken of them. A row is written with its review, or not at all. */
export const charges = pgTable(
  "charges",
  {
    reviewNumber: bigint({ mode: "number" }).notNull(),
    /** A digest of what is measured, and of the value by which it is counted. */
    counter: text().notNull(),
    agent: text().notNull(),
    rule: exactText().notNull(),
    tool: exactText().notNull(),
    amount: numeric().notNull(),
    at: instant().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.reviewNumber, table.counter] }),
    index("charges_in_window").on(table.agent, table.counter, table.at),
    index("charges_by_time").on(table.at),
  ],
);
