import { sql } from "drizzle-orm";
import { bigint, customType, index, pgTable, text, uuid } from "drizzle-orm/pg-core";
import { exactText, instant, structure } from "../columns";
import { ACTOR_TYPES, type RecordedStanding } from "../types";

/** A JSON object. Whatever else a damaged row holds is read as its text, so that the rows around it can still be read. */
const eventData = customType<{ data: object | string; driverData: string }>({
  dataType: () => "text",
  toDriver: (data) => JSON.stringify(data),
  fromDriver(stored) {
    try {
      return stored.startsWith("{") ? JSON.parse(stored) : stored;
    } catch {
      return stored;
    }
  },
});

export const HAS_TEXT_WITHOUT_REVIEW = sql`text is not null and review_id is null`;

/**
 * Append-only: triggers refuse DELETE, TRUNCATE and every UPDATE but the erasing of `text`. No foreign keys, so history
 * outlives its subjects.
 */
export const audit = pgTable(
  "audit",
  {
    id: bigint({ mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
    at: instant().notNull().default(sql`clock_timestamp()`),
    action: text().notNull(),
    actorType: text({ enum: ACTOR_TYPES }).notNull(),
    actorId: text(),
    actorName: exactText().notNull(),
    reviewId: uuid(),
    /** These two repeat parts of `data`, for filters. */
    agent: exactText(),
    tool: exactText(),
    data: eventData().notNull(),
    /** For the followers, which read a row after its review may have changed again. It is neither shown nor signed. */
    standing: structure<RecordedStanding>(),
    /** The fields of `data` that may quote a payload or a note, with a salt, as JSON. `data` holds its digest. */
    text: text(),
    /** Takes the place of `text`: the install's signature that it was erased. */
    erasure: text(),
  },
  (table) => [
    index("audit_by_review").on(table.reviewId),
    index("audit_by_action").on(table.action, table.id),
    index("audit_by_actor").on(table.actorName, table.id),
    index("audit_by_agent").on(table.agent, table.id),
    index("audit_by_tool").on(table.tool, table.id).where(sql`tool is not null`),
    index("audit_by_time").on(table.at),
    index("audit_texts_without_review").on(table.at).where(HAS_TEXT_WITHOUT_REVIEW),
  ],
);
