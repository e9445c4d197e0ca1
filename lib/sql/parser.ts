import type { ParseResult } from "libpg-query";

type Parser = Pick<typeof import("libpg-query"), "loadModule" | "parseSync">;

const state = globalThis as { holdshortSqlParser?: Parser };

/**
 * Call this before `parseSql`. PostgreSQL's parser is WebAssembly, so it is loaded only by an install that needs it, and
 * from its own folder, where no bundler has moved it.
 */
export async function loadSqlParser(): Promise<void> {
  if (state.holdshortSqlParser) return;
  const parser: Parser = process.getBuiltinModule("node:module").createRequire(import.meta.url)("libpg-query");
  await parser.loadModule();
  state.holdshortSqlParser = parser;
}

/** Null if the text is not PostgreSQL's SQL. */
export function parseSql(text: string): ParseResult | null {
  const parser = state.holdshortSqlParser;
  if (!parser) throw new Error("the SQL parser is not loaded");
  try {
    return parser.parseSync(text);
  } catch {
    return null;
  }
}
