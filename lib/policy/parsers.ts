// What a condition can learn of a shell command, of SQL and of a path.
import { type CelInput, CelScalar, celFunc, celMethod, isCelList } from "@bufbuild/cel";
import { mayMatch } from "@/lib/shell/may-match";
import { readShell } from "@/lib/shell/read";
import { readSql } from "@/lib/sql/read";

const { BOOL, DYN, STRING } = CelScalar;

/** A field that is null is left out, so a condition that reads it fails, and the rule is strict. An empty list would pass `all`. */
function toInput(value: unknown): CelInput {
  if (Array.isArray(value)) return value.map(toInput);
  if (typeof value !== "object" || value === null) return value as CelInput;
  return new Map(
    Object.entries(value).flatMap(([key, item]) => (item === null ? [] : [[key, toInput(item)] as const])),
  );
}

/** Each rule, and each part of one, asks about the same text. */
function rememberingLast(read: (text: string) => object): (text: string) => CelInput {
  let last: { text: string; value: CelInput } | undefined;
  return (text) => {
    if (last?.text !== text) last = { text, value: toInput(read(text)) };
    return last.value;
  };
}

function shellFields(text: string) {
  const { read_only, plain, commands, partial, paths, reads } = readShell(text);
  return { read_only, plain, commands, paths: partial ? null : paths, reads: partial ? null : reads };
}

export const parserFunctions = [
  celFunc("shell", [STRING], DYN, rememberingLast(shellFields)),
  celFunc("sql", [STRING], DYN, rememberingLast(readSql)),
  celMethod("may_match", STRING, [DYN], BOOL, function (names) {
    const list = isCelList(names) ? [...names] : [names];
    if (!list.every((name) => typeof name === "string")) throw new Error("may_match takes names as text");
    return mayMatch(this, list);
  }),
];

/** The fields that each gives, for the check of a new condition. */
export const PARSED_FIELDS: Record<string, string[]> = {
  shell: ["read_only", "plain", "commands", "paths", "reads"],
  sql: ["read_only", "statements"],
};
