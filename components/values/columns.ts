import { isNumber, isObject, type Json, type JsonObject } from "@/lib/base/json/value";

const MAX_COLUMNS = 6;
const MAX_ROWS = 50;
const MAX_CELL = 36;

const isCell = (value: Json) => {
  const text = isNumber(value) ? value.digits : value;
  return typeof text === "string"
    ? text.length <= MAX_CELL && !text.includes("\n")
    : !isObject(value) && !Array.isArray(value);
};

/** The columns of a list that reads well as a table: small objects, with the same fields in the same order. */
export function columnsOf(list: Json[], width: number): string[] | null {
  const [first] = list;
  if (!isObject(first) || first.size === 0 || first.size > MAX_COLUMNS || list.length > MAX_ROWS) return null;
  const columns = [...first.keys()];
  const fits = (row: Json): row is JsonObject =>
    isObject(row) &&
    row.size === columns.length &&
    [...row].every(([key, cell], at) => key === columns[at] && isCell(cell));
  if (!list.every(fits) || columns.includes("")) return null;
  const lengthOf = (cell: Json | undefined) => String(isNumber(cell) ? cell.digits : cell).length;
  const widths = columns.map((key) => Math.max(key.length, ...list.map((row) => lengthOf(row.get(key)))));
  return widths.reduce((sum, each) => sum + each + 2, 0) <= width ? columns : null;
}
