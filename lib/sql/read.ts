import { FUNCTION_COLUMNS, FUNCTIONS, NODES } from "./known";
import { parseSql } from "./parser";
import type { SqlReading, SqlStatement } from "./types";

/** A longer or deeper text is not parsed, and so is held. */
const MAX_LENGTH = 100_000;
const MAX_DEPTH = 400;

/** MySQL runs what stands in such a comment, and ends a string elsewhere after a backslash. */
const READ_TWO_WAYS = /\/\*M?!|\\'/;

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const at = (value: unknown, ...path: string[]) =>
  path.reduce((inner, key) => (isFields(inner) ? inner[key] : undefined), value);
const namesOf = (list: unknown) => listOf(list).map((item) => String(at(item, "String", "sval") ?? "*"));
const tableOf = (relation: unknown) => [at(relation, "schemaname"), at(relation, "relname")].filter(Boolean).join(".");

const CHANGES_ROWS = ["InsertStmt", "UpdateStmt", "DeleteStmt", "MergeStmt"];
const OTHER_TYPES: Record<string, string> = {
  IndexStmt: "create",
  ViewStmt: "create",
  RenameStmt: "alter",
  DropdbStmt: "drop",
  CreatedbStmt: "create",
  VariableSetStmt: "set",
  VariableShowStmt: "show",
};

function typeOf(node: string, fields: unknown): string {
  if (node.startsWith("Grant")) return at(fields, "is_grant") ? "grant" : "revoke";
  return OTHER_TYPES[node] ?? (/^[A-Z][a-z]+/.exec(node)?.[0] ?? node).toLowerCase();
}

function targetsOf(node: string, fields: unknown): string[] {
  if (node === "DropStmt") {
    return listOf(at(fields, "objects")).flatMap(
      (name) =>
        namesOf(at(name, "List", "items") ?? [name])
          .join(".")
          .replace(/^\*$/, "") || [],
    );
  }
  if (node === "TruncateStmt") return listOf(at(fields, "relations")).map((table) => tableOf(at(table, "RangeVar")));
  const target = at(fields, "intoClause", "rel") ?? at(fields, "into", "rel") ?? at(fields, "relation");
  return target && (node !== "CopyStmt" || at(fields, "is_from")) ? [tableOf(target)] : [];
}

class Reader {
  readonly statements: SqlStatement[] = [];
  onlyReads = true;
  isTooDeep = false;
  /** The aliases of functions in a `FROM` with the columns that they are given, and every `alias.column` that is used. */
  private readonly functions = new Map<string, string[]>();
  private readonly columns: string[][] = [];

  /** `queries` are the names that a `WITH` has given here, which are no tables. `within` are the statements around it. */
  visit(value: unknown, queries: string[], within: SqlStatement[], depth: number): void {
    this.isTooDeep ||= depth > MAX_DEPTH;
    if (this.isTooDeep) return;
    if (Array.isArray(value)) for (const item of value) this.visit(item, queries, within, depth + 1);
    if (!isFields(value)) return;
    if (value.intoClause) this.onlyReads = false;
    const table = typeof value.relname === "string" ? tableOf(value) : null;
    if (table !== null && !queries.includes(table)) for (const { tables } of within) tables.push(table);

    const inScope = this.visitWith(value.withClause, queries, within, depth);
    for (const [key, inner] of Object.entries(value)) {
      if (key === "withClause") continue;
      const isNode = /^[A-Z]/.test(key);
      if (isNode) this.check(key, inner);
      const isStatement = isNode && (within.length === 0 || CHANGES_ROWS.includes(key));
      this.visit(inner, inScope, isStatement ? [...within, this.open(key, inner)] : within, depth + 1);
    }
  }

  /** A query of a `WITH` does not see its own name unless it is recursive, so it cannot hide the table of that name. */
  private visitWith(clause: unknown, outer: string[], within: SqlStatement[], depth: number): string[] {
    const named = listOf(at(clause, "ctes"));
    const names = named.map((query) => String(at(query, "CommonTableExpr", "ctename")));
    for (const [index, query] of named.entries()) {
      this.visit(query, [...outer, ...(at(clause, "recursive") ? names : names.slice(0, index))], within, depth + 1);
    }
    return names.length ? [...outer, ...names] : outer;
  }

  private open(node: string, fields: unknown): SqlStatement {
    const writes = targetsOf(node, fields);
    const statement = {
      type: typeOf(node, fields),
      tables: [...writes],
      writes,
      has_where: Boolean(at(fields, "whereClause")),
    };
    this.statements.push(statement);
    return statement;
  }

  private check(node: string, fields: unknown): void {
    if (!NODES.has(node)) this.onlyReads = false;
    if (
      node === "FuncCall" &&
      !FUNCTIONS.has(
        namesOf(at(fields, "funcname"))
          .join(".")
          .replace(/^pg_catalog\./, ""),
      )
    )
      this.onlyReads = false;
    // An operator of a named schema is some function of the database's own.
    if (["name", "operName", "useOp"].some((key) => listOf(at(fields, key)).length > 1)) this.onlyReads = false;
    // `(7).pg_terminate_backend` calls that function, and so does `n.pg_terminate_backend` where `n` is a function's alias.
    if (node === "A_Indirection" && listOf(at(fields, "indirection")).some((step) => at(step, "String")))
      this.onlyReads = false;
    if (node === "ColumnRef") this.columns.push(namesOf(at(fields, "fields")));
    if (node !== "RangeFunction") return;
    const called = namesOf(
      at(listOf(at(listOf(at(fields, "functions"))[0], "List", "items"))[0], "FuncCall", "funcname"),
    ).at(-1);
    const alias = at(fields, "alias", "aliasname") ?? called;
    // Two functions under one alias could lend each other their columns.
    if (typeof alias !== "string" || this.functions.has(alias)) this.onlyReads = false;
    this.functions.set(String(alias), namesOf(at(fields, "alias", "colnames")));
  }

  get callsByColumn(): boolean {
    return this.columns.some(([alias = "", column]) => {
      const given = this.functions.get(alias);
      return given && column !== undefined && ![...given, alias, "*"].includes(column) && !FUNCTION_COLUMNS.has(column);
    });
  }
}

/** Reads SQL as PostgreSQL would. `loadSqlParser` must have been awaited. */
export function readSql(text: string): SqlReading {
  // The parser would stop at a NUL, and not see the rest.
  const parsed = text.length <= MAX_LENGTH && !text.includes("\0") ? parseSql(text) : null;
  const reader = new Reader();
  for (const { stmt } of parsed?.stmts ?? []) reader.visit(stmt, [], [], 0);
  if (reader.statements.length === 0 || reader.isTooDeep) return { read_only: false, statements: null };
  return {
    read_only: reader.onlyReads && !reader.callsByColumn && !READ_TWO_WAYS.test(text),
    statements: reader.statements.map((statement) => ({ ...statement, tables: [...new Set(statement.tables)] })),
  };
}
