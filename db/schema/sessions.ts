import { sql } from "drizzle-orm";
import { check, index, integer, pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { exactText, instant, structure } from "../columns";
import { type ActorRef, GRANT_ENDINGS } from "../types";
import { users } from "./accounts";
import { reviews } from "./reviews";

/** A person's approval, given in advance, of calls like the one of `reviewId` in the same session. */
export const grants = pgTable(
  "grants",
  {
    id: uuid().primaryKey(),
    reviewId: uuid()
      .notNull()
      .references(() => reviews.id),
    giverId: uuid()
      .notNull()
      .references(() => users.id),
    givenBy: structure<ActorRef>().notNull(),
    agent: text().notNull(),
    sessionId: exactText().notNull(),
    /** With its secrets masked. */
    shownSessionId: exactText().notNull(),
    tool: exactText().notNull(),
    rule: exactText().notNull(),
    /** Pointers to the arguments that may differ. */
    vary: structure<string[]>().notNull(),
    /** Of all the other arguments, and of the tool's version and schemas. */
    callDigest: text().notNull(),
    toolDigest: text().notNull(),
    calls: integer().notNull(),
    used: integer().notNull().default(0),
    createdAt: instant().notNull(),
    expiresAt: instant().notNull(),
    /** Null unless it was ended before its time. */
    ending: text({ enum: GRANT_ENDINGS }),
  },
  (table) => [
    index("grants_by_session").on(table.agent, table.sessionId),
    index("grants_by_expiry").on(table.expiresAt),
    check("grants_not_overused", sql`used <= calls`),
  ],
);

/** A row for each session that is stopped now. */
export const stops = pgTable(
  "stops",
  {
    agent: text().notNull(),
    sessionId: exactText().notNull(),
    /** With its secrets masked. */
    shownSessionId: exactText().notNull(),
    by: structure<ActorRef>().notNull(),
    at: instant().notNull().defaultNow(),
    note: exactText(),
  },
  (table) => [primaryKey({ columns: [table.agent, table.sessionId] })],
);
