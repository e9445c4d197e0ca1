// The statements of post, decide and resume. Building a query with drizzle costs more than running it.
import { type Column, getTableColumns, getTableName, type SQL } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import { PgDialect, type PgTable } from "drizzle-orm/pg-core";
import type postgres from "postgres";
import { clientOf, type Queryable } from "./client";

const dialect = new PgDialect({ casing: "snake_case" });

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
    return clientOf(db)
      .unsafe(text, this.values as postgres.Serializable[], { prepare: true })
      .values();
  }
}

/** A table's columns for such a statement, converted as drizzle would. */
export function columnsOf<Table extends PgTable>(table: Table, ...leftOut: (keyof Table["$inferSelect"])[]) {
  type Row = Table["$inferSelect"];
  const all = Object.entries<Column>(getTableColumns(table))
    .filter(([key]) => !leftOut.includes(key))
    .map(([key, column]) => ({ key, column, name: `"${toSnakeCase(key)}"` }));

  const writable = new Map(all.filter(({ column }) => !column.generated).map((each) => [each.key, each]));

  /** The columns that `row` gives a value, and those values' places. */
  function bind(statement: Statement, row: Partial<Row>): { names: string[]; places: string[] } {
    const [names, places]: [string[], string[]] = [[], []];
    for (const key in row) {
      const [value, known] = [row[key], writable.get(key)];
      if (value === undefined || !known) continue;
      names.push(known.name);
      places.push(statement.bind(value === null ? null : known.column.mapToDriverValue(value)));
    }
    return { names, places };
  }

  // Parsed, because V8 makes an object that gets this many keys one by one a slow dictionary, and so its copies.
  const blank: Row = JSON.parse(JSON.stringify(Object.fromEntries(all.map(({ key }) => [key, null]))));

  return {
    bind,
    count: all.length,
    list: all.map(({ name }) => `"${getTableName(table)}".${name}`).join(", "),
    /** A row with null in every column. */
    blank,
    assignments(statement: Statement, row: Partial<Row>): string {
      const { names, places } = bind(statement, row);
      return names.map((name, index) => `${name} = ${places[index]}`).join(", ");
    },
    /** Reads what `list` selected, starting at `from`. */
    read(values: unknown[], from = 0): Row {
      const row: Record<string, unknown> = { ...blank };
      for (const { key, column } of all) {
        const value = values[from++];
        if (value !== null) row[key] = column.mapFromDriverValue(value);
      }
      return row as Row;
    },
  };
}
