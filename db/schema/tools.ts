import { boolean, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { exactText, instant } from "../columns";
import { agents } from "./agents";
import { level } from "./levels";

/** An agent with a row here may call only its listed tools, even when there are none. */
export const registries = pgTable("registries", {
  agent: text()
    .primaryKey()
    .references(() => agents.name),
  createdAt: instant().notNull().defaultNow(),
});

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
    /** What the agent last sent. It is kept apart so that sending it again does not undo an admin's choice. */
    declaredRisk: level(),
    /** The tool's own claim that it changes nothing. */
    readOnlyHint: boolean().notNull().default(false),
    /** A removed tool keeps its row, so that its risk is still there if it comes back. */
    listed: boolean().notNull().default(true),
  },
  (table) => [primaryKey({ columns: [table.agent, table.name] })],
);
