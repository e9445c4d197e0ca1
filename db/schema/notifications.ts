import { sql } from "drizzle-orm";
import { bigint, check, index, integer, pgTable, primaryKey, text, uniqueIndex, uuid } from "drizzle-orm/pg-core";
import { exactText, instant, structure } from "../columns";
import type { Kind, Level } from "../types";
import { agents } from "./agents";
import { level } from "./levels";
import { reviews } from "./reviews";

export const channels = pgTable(
  "channels",
  {
    id: uuid().primaryKey(),
    type: text().notNull(),
    name: exactText().notNull(),
    createdAt: instant().notNull().defaultNow(),

    agent: text().references(() => agents.name),
    /** An empty list lets everything through. */
    queues: structure<string[]>().notNull(),
    priorities: structure<Level[]>().notNull(),
    kinds: structure<Kind[]>().notNull(),

    settings: structure<Record<string, string | boolean>>().notNull(),
    /** The secret settings, encrypted as one. */
    secrets: text().notNull(),

    disabledAt: instant(),
    /** Deleting erases the settings and keeps the row, so a review being written can still refer to it. */
    deletedAt: instant(),
    lastDeliveredAt: instant(),
    /** Set while the latest attempt is one that failed. */
    failingSince: instant(),
    lastError: exactText(),
  },
  (table) => [
    uniqueIndex("channels_name").on(table.name).where(sql`deleted_at is null`),
    check("channels_deleted_is_disabled", sql`deleted_at is null or disabled_at is not null`),
  ],
);

const channelId = () =>
  uuid()
    .notNull()
    .references(() => channels.id);
const reviewId = () => uuid().references(() => reviews.id);

/** One notice for one channel and recipient. It holds ids only: the notice is put together at each attempt. */
export const deliveries = pgTable(
  "deliveries",
  {
    id: uuid().primaryKey().defaultRandom(),
    /** Orders the notices of one review. */
    number: bigint({ mode: "number" }).notNull().unique().generatedAlwaysAsIdentity(),
    createdAt: instant().notNull().defaultNow(),
    channelId: channelId(),
    recipient: text(),

    reason: text({
      enum: [
        "arrived",
        "reopened",
        "escalated",
        "moved",
        "reminder",
        "ended",
        "changed",
        "digest",
        "test",
        "alert",
        "head",
        "invitation",
        "reset",
      ],
    }).notNull(),
    reviewId: reviewId(),
    auditId: bigint({ mode: "number" }),
    /** The digest that stands for a gathered notice. */
    digestId: uuid(),

    state: text({ enum: ["queued", "retrying", "delivered", "failed", "gathered", "dropped"] })
      .notNull()
      .default("queued"),
    /** Counts those that came to an end. */
    attempts: integer().notNull().default(0),
    /** Set before sending, so that an attempt which a crash cut short is known to have begun. */
    attemptedAt: instant(),
    dueAt: instant().notNull().defaultNow(),
    /** The last error, or why it was dropped. */
    detail: exactText(),
    /** That of its review. The most urgent delivery of a channel goes first. */
    priority: level().notNull().default("high"),
    /** Until then, the replica that claimed it is sending it. */
    leasedUntil: instant(),
  },
  (table) => [
    index("deliveries_by_review").on(table.reviewId, table.number),
    index("deliveries_by_channel").on(table.channelId, table.number),
    index("deliveries_by_state").on(table.state, table.channelId, table.attemptedAt),
    index("deliveries_due")
      .on(table.channelId, table.priority, table.dueAt, table.number)
      .where(sql`state in ('queued', 'retrying')`),
    index("deliveries_by_digest").on(table.digestId).where(sql`digest_id is not null`),
    index("deliveries_by_age").on(table.createdAt),
    check("deliveries_review_has_cause", sql`(review_id is not null or reason = 'alert') = (audit_id is not null)`),
  ],
);

/** What a channel keeps about a review, such as the id of its message. */
export const channelMemories = pgTable(
  "channel_memories",
  { channelId: channelId(), reviewId: reviewId().notNull(), memory: structure<unknown>().notNull() },
  (table) => [primaryKey({ columns: [table.channelId, table.reviewId] })],
);

/** The latest deadline of which each review's channels were reminded. */
export const reminders = pgTable("reminders", {
  reviewId: reviewId().primaryKey(),
  deadline: instant().notNull(),
});

/** The last head of the audit chain that was queued for each channel. */
export const sentHeads = pgTable("sent_heads", {
  channelId: channelId().primaryKey(),
  position: bigint({ mode: "number" }).notNull(),
  queuedAt: instant().notNull().defaultNow(),
});
