import { customType, timestamp } from "drizzle-orm/pg-core";

// PostgreSQL text holds neither NUL nor half a surrogate pair. Both are written as U+FFFF and four hex digits.
// biome-ignore lint/suspicious/noControlCharactersInRegex: NUL is what this looks for
const UNSTORABLE = /[\u0000\uffff\ud800-\udfff]/gu;
const ESCAPED = /\uffff([0-9a-f]{4})/g;

const escaped = (char: string) => `\uffff${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

export const toStoredText = (text: string): string =>
  text.search(UNSTORABLE) < 0 ? text : text.replace(UNSTORABLE, escaped);

export const fromStoredText = (text: string): string =>
  text.replace(ESCAPED, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));

/** Text from an agent or a user. Any JavaScript string comes back as it went in. */
export const exactText = customType<{ data: string; driverData: string }>({
  dataType: () => "text",
  toDriver: toStoredText,
  fromDriver: fromStoredText,
});

/** One of our own structures. Stored as text because `jsonb` refuses NUL and half an emoji. */
export const structure = <T>() =>
  customType<{ data: T; driverData: string }>({
    dataType: () => "text",
    toDriver: (value) => JSON.stringify(value),
    fromDriver: (text) => JSON.parse(text) as T,
  })();

export const bytes = customType<{ data: Buffer }>({ dataType: () => "bytea" });

/** Milliseconds, as in JavaScript, so that a time survives the trip through a cursor. */
export const instant = () => timestamp({ withTimezone: true, precision: 3 });
