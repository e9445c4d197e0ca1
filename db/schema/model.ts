import { bigint, date, index, integer, pgTable, text, uuid } from "drizzle-orm/pg-core";
import { exactText, instant, structure } from "../columns";
import { CALL_PURPOSES, CALL_RESULTS, type Issue } from "../types";
import { reviews } from "./reviews";

export const modelCalls = pgTable(
  "model_calls",
  {
    id: bigint({ mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
    at: instant().notNull().defaultNow(),
    /** Null for a test from the settings page. */
    reviewId: uuid().references(() => reviews.id),
    purpose: text({ enum: CALL_PURPOSES }).notNull(),
    model: text().notNull(),
    prompt: text().notNull(),
    promptVersion: integer().notNull(),
    attempt: integer().notNull(),
    result: text({ enum: CALL_RESULTS }).notNull(),
    inputTokens: integer().notNull(),
    outputTokens: integer().notNull(),
    ms: integer().notNull(),
    /** This and `reply` may quote the masked payload, so they are kept out of the audit table. */
    errors: structure<Issue[]>().notNull(),
    /** Only of a draft that failed validation. */
    reply: exactText(),
  },
  (table) => [index("model_calls_by_review").on(table.reviewId, table.id), index("model_calls_by_time").on(table.at)],
);

/** Tokens used on each day in UTC, with those set aside for the calls that are under way. */
export const modelUsage = pgTable("model_usage", {
  day: date().primaryKey(),
  tokens: bigint({ mode: "number" }).notNull(),
});
