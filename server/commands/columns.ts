import { escapeHidden } from "@/lib/base/hidden-characters";

/** Lines up rows for a terminal. A cell may hold an agent's text, so none can move the cursor or begin a line. */
export function inColumns(rows: string[][]): string {
  const cells = rows.map((row) => row.map((cell) => escapeHidden(cell).replace(/\s+/g, " ")));
  const widthOf = (column: number) => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const widths = cells[0]?.map((_, column) => widthOf(column)) ?? [];
  return cells
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
