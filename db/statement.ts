// The statements of post, decide and resume. Building a query with drizzle costs more than running it.
import { type Column, getTableColumns, getTableName, type SQL } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import { PgDialect, type PgTable } from "drizzle-orm/pg-core";
import type postgres from "postgres";
import type { Queryable } from "./client";

const dialect = new PgDialect({ casing: "snake_case" });

/** Builds a drizzle query with placeholders once, and has PostgreSQL plan it once for each connection. */
export function prepared<Values extends Record<string, unknown>, Result>(
  build: (db: Queryable) => { prepare(name: string): { execute(values: Values): Promise<Result> } },
): (db: Queryable, values: Values) => Promise<Result> {
  const built = new WeakMap<Queryable, { execute(values: Values): Promise<Result> }>();
  return (db, values) => {
    // The driver makes up its own names. drizzle only wants to be given one.
    const query = built.get(db) ?? build(db).prepare("");
    built.set(db, query);
    return query.execute(values);
  };
}

/** Collects the values of a statement whose text is written by hand. Values never go into the text. */
export class Statement {
  private readonly values: unknown[] = [];

  /** Takes a value as the driver wants it, and returns its place. */
  bind(value: unknown): string {
    return `$${this.values.push(value)}`;
  }

  /** The text of a drizzle condition. It must come before any other value. */
  condition(where: SQL): string {
    const { sql, params } = dialect.sqlToQuery(where);
    this.values.push(...params);
    return sql;
  }

  run(db: Queryable, text: string): Promise<unknown[][]> {
    const { client } = db._.session as unknown as { client: postgres.Sql };
    return client.unsafe(text, this.values as postgres.Serializable[], { prepare: true }).values();
  }
}

/** A table's columns for such a statement, converted as drizzle would. */
export function columnsOf<Table extends PgTable>(table: Table, ...leftOut: (keyof Table["$inferSelect"])[]) {
  type Row = Table["$inferSelect"];
  const all = Object.entries<Column>(getTableColumns(table))
    .filter(([key]) => !leftOut.includes(key))
    .map(([key, column]) => ({ key, column, name: `"${toSnakeCase(key)}"` }));

  /** The columns that `row` gives a value, and those values' places. */
  function bind(statement: Statement, row: Partial<Row>): { names: string[]; places: string[] } {
    const given = all.filter(({ key, column }) => row[key] !== undefined && !column.generated);
    return {
      names: given.map(({ name }) => name),
      places: given.map(({ key, column }) =>
        statement.bind(row[key] === null ? null : column.mapToDriverValue(row[key])),
      ),
    };
  }

  return {
    bind,
    count: all.length,
    list: all.map(({ name }) => `"${getTableName(table)}".${name}`).join(", "),
    /** A row with null in every column. */
    blank: Object.fromEntries(all.map(({ key }) => [key, null])) as Row,
    assignments(statement: Statement, row: Partial<Row>): string {
      const { names, places } = bind(statement, row);
      return names.map((name, index) => `${name} = ${places[index]}`).join(", ");
    },
    /** Reads what `list` selected, starting at `from`. */
    read(values: unknown[], from = 0): Row {
      const row: Record<string, unknown> = {};
      for (const { key, column } of all) {
        const value = values[from++];
        row[key] = value === null ? null : column.mapFromDriverValue(value);
      }
      return row as Row;
    },
  };
}
