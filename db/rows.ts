// For the statements of post, decide and resume, which are written by hand: building one with drizzle costs more than running it.
import { type Column, getTableColumns, getTableName } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import type { PgTable } from "drizzle-orm/pg-core";

/** Some of a table's columns, in the forms that a statement names them in. Each is empty if there are none. */
export interface Fields {
  /** `a, b` */
  names: string;
  /** `item.a, item.b` */
  values: string;
  /** `a text, b integer` */
  types: string;
}

/** A table's rows on their way to and from such a statement, converted as drizzle would. */
export function rowsOf<Table extends PgTable, LeftOut extends keyof Table["$inferSelect"] = never>(
  table: Table,
  ...leftOut: LeftOut[]
) {
  type Row = Omit<Table["$inferSelect"], LeftOut>;
  const all = Object.entries<Column>(getTableColumns(table))
    .filter(([key]) => !leftOut.includes(key as LeftOut))
    .map(([key, column]) => ({ key, column, name: `"${toSnakeCase(key)}"`, type: column.getSQLType() }));
  const byKey = new Map(all.map((each) => [each.key, each]));

  const blank = Object.fromEntries(all.map(({ key }) => [key, null])) as Row;

  return {
    count: all.length,
    list: all.map(({ name }) => `"${getTableName(table)}".${name}`).join(", "),
    textNames: all.filter(({ type }) => type === "text").map(({ name }) => name),
    /** A row with null in every column. */
    blank,
    /** The values in which `after` differs from `before`, for an item of a batch. */
    changes(before: Record<string, unknown>, after: Record<string, unknown>): Record<string, unknown> {
      const item: Record<string, unknown> = {};
      for (const key in after) {
        const value = after[key];
        if (value === before[key] || value === undefined) continue;
        const column = byKey.get(key)?.column;
        if (column) item[key] = value === null ? null : column.mapToDriverValue(value);
      }
      return item;
    },
    fields(keys: string[]): Fields {
      const used = keys.flatMap((key) => byKey.get(key) ?? []);
      return {
        names: used.map(({ name }) => name).join(", "),
        values: used.map(({ key }) => `item."${key}"`).join(", "),
        types: used.map(({ key, type }) => `"${key}" ${type}`).join(", "),
      };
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
