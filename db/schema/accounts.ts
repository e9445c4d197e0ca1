import { sql } from "drizzle-orm";
import { bigint, boolean, check, index, integer, pgTable, text, uniqueIndex, uuid } from "drizzle-orm/pg-core";
import { bytes, exactText, instant } from "../columns";
import { ROLES } from "../types";

/** False for someone who was invited and never came, whether or not the invitation is still open. */
export const HAS_JOINED = sql`(password_hash is not null or issuer is not null or last_signed_in_at is not null)`;

export const users = pgTable(
  "users",
  {
    id: uuid().primaryKey().defaultRandom(),
    /** In lower case. */
    email: text().notNull().unique(),
    name: exactText().notNull(),
    role: text({ enum: ROLES }).notNull(),
    /** Null until the user has followed an invitation or a reset link, and while they come from the OIDC provider. */
    passwordHash: text(),
    createdAt: instant().notNull().defaultNow(),
    lastSignedInAt: instant(),
    disabledAt: instant(),
    /** With `subject`, who the user is at the OIDC provider. */
    issuer: text(),
    subject: exactText(),
    /** The queues that the provider's groups gave at the last sign-in. */
    groupQueues: text().array().notNull().default([]),
    /** Disabled for being in no mapped group, and not by an admin, so a later sign-in can lift it. */
    disabledByGroups: boolean().notNull().default(false),
  },
  (table) => [uniqueIndex("users_by_identity").on(table.issuer, table.subject)],
);

/** Personal API tokens. A revoked one keeps its row, so that a later use of it can be audited. */
export const tokens = pgTable(
  "tokens",
  {
    id: uuid().primaryKey().defaultRandom(),
    userId: uuid()
      .notNull()
      .references(() => users.id),
    name: exactText().notNull(),
    hash: text().notNull().unique(),
    /** The last four characters, to tell tokens apart. */
    hint: text().notNull(),
    createdAt: instant().notNull().defaultNow(),
    lastUsedAt: instant(),
    revokedAt: instant(),
    /** When a refusal of it was last audited. */
    lastRefusedAt: instant(),
  },
  (table) => [index("tokens_by_user").on(table.userId)],
);

export const passkeys = pgTable(
  "passkeys",
  {
    id: uuid().primaryKey().defaultRandom(),
    userId: uuid()
      .notNull()
      .references(() => users.id),
    name: exactText().notNull(),
    /** The authenticator's own id for it, in base64url. */
    credentialId: text().notNull().unique(),
    publicKey: bytes().notNull(),
    /** How many signatures it has made. Passkeys that are synced between devices leave it at zero. */
    counter: bigint({ mode: "number" }).notNull(),
    transports: text().array().notNull(),
    createdAt: instant().notNull().defaultNow(),
    lastUsedAt: instant(),
  },
  (table) => [index("passkeys_by_user").on(table.userId)],
);

/** One for each signed-in browser. The cookie holds only the id, so deleting the row signs that browser out. */
export const signIns = pgTable(
  "sign_ins",
  {
    id: uuid().primaryKey().defaultRandom(),
    userId: uuid()
      .notNull()
      .references(() => users.id),
    method: text({ enum: ["password", "passkey", "oidc"] }).notNull(),
    expiresAt: instant().notNull(),
  },
  (table) => [index("sign_ins_by_user").on(table.userId)],
);

/** One-time links that set a password. Using one deletes its row. */
export const accountLinks = pgTable(
  "account_links",
  {
    hash: text().primaryKey(),
    purpose: text({ enum: ["setup", "invitation", "reset"] }).notNull(),
    userId: uuid()
      .unique()
      .references(() => users.id),
    expiresAt: instant().notNull(),
  },
  (table) => [check("only_setup_links_have_no_user", sql`(${table.purpose} = 'setup') = (${table.userId} is null)`)],
);

/** Attempts counted in a window of time, shared by all replicas. */
export const throttles = pgTable(
  "throttles",
  {
    key: text().primaryKey(),
    attempts: integer().notNull(),
    endsAt: instant().notNull(),
  },
  (table) => [index("throttles_by_end").on(table.endsAt)],
);
