import { fullFormats } from "ajv-formats/dist/formats.js";
import { DateTime } from "luxon";

/** No value of these formats is longer, and the limit keeps the patterns below quick. */
const MAX_LENGTH = 1000;
const MAILBOX = String.raw`[^\s@<>,;]+@[^\s@<>,;]+`;
const UTC = { zone: "utc" };

const matching =
  (...patterns: unknown[]) =>
  (text: string) =>
    text.length <= MAX_LENGTH && patterns.some((pattern) => pattern instanceof RegExp && pattern.test(text));

const isMoment = (text: string) =>
  text.length <= MAX_LENGTH &&
  (DateTime.fromISO(text, UTC).isValid ||
    DateTime.fromISO(text.replace(" ", "T"), UTC).isValid ||
    DateTime.fromSQL(text, UTC).isValid ||
    DateTime.fromRFC2822(text, UTC).isValid);

/** Each format as tools take it, which is wider than its standard. */
const FORMATS = new Map<unknown, (text: string) => boolean>([
  ["date", isMoment],
  ["time", isMoment],
  ["date-time", isMoment],
  ["duration", matching(/^-?P(?=.*\d)[\d.,YMWDTHS]+$/, /^-?(?:[\d.]+ ?[a-zµ]+ ?)+$/, /^\d+(?::\d\d){1,2}(?:\.\d+)?$/)],
  ["email", matching(new RegExp(`^(?:${MAILBOX}|[^@<>;\r\n]*<${MAILBOX}>)$`))],
  ["hostname", matching(/^[\p{L}\p{M}\p{N}_.-]+$/u)],
  ["ipv4", matching(fullFormats.ipv4)],
  ["ipv6", matching(fullFormats.ipv6)],
  ["uuid", matching(fullFormats.uuid, /^\{?(?:[\da-f]-?){32}\}?$/i)],
  ["uri", (text) => URL.canParse(text) || /^\S+$/.test(text)],
]);

/** A format that is not known here fits any text. */
export const fitsFormat = (format: unknown, text: string): boolean => FORMATS.get(format)?.(text) ?? true;
