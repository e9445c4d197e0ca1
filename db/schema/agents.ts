import { index, pgTable, text, uuid } from "drizzle-orm/pg-core";
import { instant } from "../columns";

/** An agent is never renamed or removed, so other tables refer to it by name. */
export const agents = pgTable("agents", {
  id: uuid().primaryKey().defaultRandom(),
  name: text().notNull().unique(),
  createdAt: instant().notNull().defaultNow(),
});

/** A key that has ended keeps its row, so that a later use of it can be audited. */
export const agentKeys = pgTable(
  "agent_keys",
  {
    id: uuid().primaryKey().defaultRandom(),
    agentId: uuid()
      .notNull()
      .references(() => agents.id),
    hash: text().notNull().unique(),
    /** The last four characters, to tell keys apart. */
    hint: text().notNull(),
    createdAt: instant().notNull().defaultNow(),
    lastUsedAt: instant(),
    /** The end of the grace period of a key that has been rotated out. */
    expiresAt: instant(),
    revokedAt: instant(),
    /** When a refusal of it was last audited. */
    lastRefusedAt: instant(),
  },
  (table) => [index("agent_keys_by_agent").on(table.agentId)],
);
