import type { JsonObject } from "@/lib/base/json/value";
import { truncate } from "@/lib/base/text";
import type { Effects } from "@/lib/evidence/types";
import { wordsOfName } from "@/lib/payloads/fields/wording";
import { readShell } from "@/lib/shell/read";
import { loadSqlParser } from "@/lib/sql/parser";
import { readSql } from "@/lib/sql/read";

const MAX_ARGUMENTS = 3;
const MAX_LISTED = 20;
const SQL_START =
  /^\s*(?:--|\/\*|\(*\s*(?:select|with|insert|update|delete|merge|create|alter|drop|truncate|grant|revoke|begin|explain)\s)/i;

const listed = (names: string[]) => {
  const distinct = [...new Set(names)];
  const more = distinct.length > MAX_LISTED ? [`and ${distinct.length - MAX_LISTED} more`] : [];
  return [...distinct.slice(0, MAX_LISTED).map((name) => truncate(name, 200)), ...more];
};

function ofShell(text: string): Omit<Effects, "argument"> {
  const { read_only, commands, writes, deletes, unexplained } = readShell(text);
  const found = { writes: listed(writes), deletes: listed(deletes), unknown: listed(unexplained) };
  return { language: "shell", parsed: commands !== null, read_only, ...found, without_where: [] };
}

async function ofSql(text: string): Promise<Omit<Effects, "argument">> {
  await loadSqlParser();
  const { read_only, statements } = readSql(text);
  const changed = (removes: boolean) =>
    listed(
      (statements ?? []).flatMap(({ type, writes }) =>
        ["delete", "drop", "truncate"].includes(type) !== removes
          ? []
          : writes.map((table) => (type === "drop" || !removes ? table : `rows of ${table}`)),
      ),
    );
  const whole = (statements ?? []).filter(
    ({ type, has_where }) => (type === "update" || type === "delete") && !has_where,
  );
  const without_where = whole.slice(0, MAX_LISTED).map(({ type, writes }) => ({ type, tables: writes }));
  return {
    language: "sql",
    parsed: statements !== null,
    read_only,
    writes: changed(false),
    deletes: changed(true),
    unknown: [],
    without_where,
  };
}

/** Reads the arguments that are named as commands or as SQL, with the parsers that rules use. */
export async function effectsOf(args: JsonObject): Promise<Effects[]> {
  const effects: Effects[] = [];
  for (const [argument, text] of args) {
    if (typeof text !== "string" || effects.length === MAX_ARGUMENTS) continue;
    const word = wordsOfName(argument).at(-1) ?? "";
    const isSql = word === "sql" || (/^(?:query|statement|command)$/.test(word) && SQL_START.test(text.slice(0, 200)));
    if (isSql) effects.push({ argument, ...(await ofSql(text)) });
    else if (/^(?:command|cmd)$/.test(word) && !text.startsWith("*** Begin Patch"))
      effects.push({ argument, ...ofShell(text) });
  }
  return effects;
}
