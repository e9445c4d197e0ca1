import { pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { users } from "./accounts";

/** The account that a member of a Slack workspace acts as when they press a button there. */
export const slackMembers = pgTable(
  "slack_members",
  {
    workspaceId: text().notNull(),
    memberId: text().notNull(),
    userId: uuid()
      .notNull()
      .references(() => users.id),
  },
  (table) => [primaryKey({ columns: [table.workspaceId, table.memberId] })],
);
