import { pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { exactText } from "../columns";
import { agents } from "./agents";
import { level } from "./levels";

export const tools = pgTable(
  "tools",
  {
    agent: text()
      .notNull()
      .references(() => agents.name),
    name: exactText().notNull(),
    version: exactText(),
    description: exactText(),
    inputSchema: text(),
    schemaDigest: text(),
    risk: level(),
  },
  (table) => [primaryKey({ columns: [table.agent, table.name] })],
);
