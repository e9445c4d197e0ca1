import { pgTable, text, uuid } from "drizzle-orm/pg-core";
import { deliveries } from "./notifications";

/** What a delivery's first attempt sent, so that every later one sends the same. */
export const webhookMessages = pgTable("webhook_messages", {
  deliveryId: uuid()
    .primaryKey()
    .references(() => deliveries.id, { onDelete: "cascade" }),
  /** The agent that it was made for, if the channel had one. */
  agent: text(),
  eventId: text().notNull(),
  /** Encrypted, since it may hold a resume token. */
  body: text().notNull(),
});
