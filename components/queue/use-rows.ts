import { useState } from "react";
import type { ReviewHead } from "@/lib/reviews/types";
import { steadyRows } from "./steady-rows";

const NONE: ReviewHead[] = [];

/** The rows on screen, and how many arrivals are held back while they are frozen. */
export function useRows(search: string, items: ReviewHead[] = NONE, selectedId: string | null, frozen: boolean) {
  const inputs = { search, items, selectedId, frozen };
  const [last, setLast] = useState({ ...inputs, rows: items });
  let { rows } = last;
  if (last.search !== search || last.items !== items || last.selectedId !== selectedId || last.frozen !== frozen) {
    rows = steadyRows(last.search === search ? rows : NONE, items, selectedId, frozen);
    setLast({ ...inputs, rows });
  }
  const shown = new Set(rows.map((row) => row.id));
  return {
    rows,
    held: items.filter((item) => !shown.has(item.id)).length,
    showHeld: () => setLast({ ...inputs, rows: steadyRows(rows, items, selectedId, false) }),
  };
}
