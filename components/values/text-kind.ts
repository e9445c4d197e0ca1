import { type Shape, wordOf } from "./shapes";

export const TEXT_LABELS = { sql: "SQL", shell: "Shell command", patch: "Patch", text: "Text" };
export type TextKind = keyof typeof TEXT_LABELS;

const LONG_TEXT = 160;
/** Only the start of a text is looked at, so its size does not matter. */
const SAMPLE = 600;

const SQL = new RegExp(
  `^(?:${[
    String.raw`select\s[^;]*\sfrom\s[^;]*(?:;|\b(?:where|join|limit|(?:order|group) by)\b)|select\s+(?:\*|\w+\()`,
    String.raw`(?:insert|merge)\s+into\s|delete\s+from\s|update\s+\S+\s+set\s|with\s+(?:recursive\s+)?\S+\s+as\s*\(`,
    String.raw`(?:create|alter|drop|truncate)\s+(?:or replace\s+|unique\s+)?(?:table|index|view|schema|database)\s`,
    String.raw`begin(?:\s+transaction)?\s*;`,
  ].join("|")})`,
  "i",
);
const SQL_VERB = /^(?:select|insert|update|delete|create|alter|drop|truncate|grant|revoke|explain|vacuum)\s/i;
const SHELL =
  /^(?:#!\S*(?:\/|env )(?:ba|z|da)?sh\b|(?:sudo|rm|curl|wget|kubectl|chmod|ssh|bash|psql) +[-\w][^\n]*(?: -|\/))/;
const PATCH = /^(?:diff --git |@@ -\d+(?:,\d+)? \+\d|--- [^\n]*\n\+\+\+ |\*\*\* Begin Patch)/m;

/** Matched against the last word of a field's name, and against what the schema calls its content. */
const NAMES: [TextKind, RegExp][] = [
  ["patch", /^(?:patch|diff)$/],
  ["sql", /^(?:sql|ddl)$/],
  ["shell", /^(?:commands?|cmd|shell|shellscript|bash|sh)$/],
];
const DESCRIBED: [TextKind, RegExp][] = [
  ["patch", /\bunified diff\b/i],
  ["sql", /\bSQL (?:query|statement|script)/i],
  ["shell", /\b(?:shell|bash) (?:command|script)/i],
];

export const lastWordOf = (name: string): string =>
  name
    .slice(-40)
    .split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/)
    .findLast(Boolean)
    ?.toLowerCase() ?? "";

/** A guess at what a string holds, or null for an ordinary short value. It changes the look, never what is shown. */
export function textKindOf(text: string, name: string, shape?: Shape): TextKind | null {
  const sample = text.slice(0, SAMPLE);
  const start = sample.replace(/^(?:\s|--[^\n]*\n)+/, "");
  const word = lastWordOf(name);
  const said = (keyword: string) => (shape ? wordOf(shape, keyword) : "");
  const named = (last: string) => NAMES.find(([, pattern]) => pattern.test(last))?.[0];
  const declared = named(lastWordOf(said("contentMediaType"))) ?? named(lastWordOf(said("format")));
  if (declared) return declared;
  // Codex sends its patches as a command. Anything before or after one would be a real command.
  if (named(word) === "shell")
    return /^\*\*\* Begin Patch\n/.test(sample) && /\n\*\*\* End Patch\s*$/.test(text.slice(-40)) ? "patch" : "shell";
  if (PATCH.test(sample)) return "patch";
  if (SQL.test(start) || (/^(?:query|statements?)$/.test(word) && SQL_VERB.test(start))) return "sql";
  if (SHELL.test(start)) return "shell";
  const summary = said("description").slice(0, 60);
  const hinted = named(word) ?? DESCRIBED.find(([, pattern]) => pattern.test(summary))?.[0];
  return hinted ?? (text.length > LONG_TEXT || text.includes("\n") ? "text" : null);
}

/** By the first character of a line. */
export const PATCH_LINE_CLASS: Record<string, string | undefined> = {
  "+": "bg-success-soft text-success",
  "-": "bg-danger-soft text-danger",
  "@": "bg-info-soft text-info",
};
