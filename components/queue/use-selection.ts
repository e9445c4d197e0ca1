import { useCallback, useState } from "react";
import { useCommands } from "@/components/keyboard/commands";
import { turnKey } from "@/lib/reviews/turns";
import type { ReviewHead } from "@/lib/reviews/types";

export const MOST_AT_ONCE = 100;

/** The pending rows that are ticked to be decided together. Another listing starts with none. */
export function useSelection(rows: ReviewHead[], search: string, current: ReviewHead | undefined, mayDecide: boolean) {
  const [state, setState] = useState({ search, ids: new Set<string>() });
  if (state.search !== search) setState({ search, ids: new Set() });

  const tickable = mayDecide ? rows.filter((row) => row.status === "pending") : [];
  const ticked = tickable.filter((row) => state.ids.has(row.id));

  /** Ticks all of them, or unticks them if they all are. */
  const toggle = useCallback(
    (some: ReviewHead[]) =>
      setState((before) => {
        const ids = new Set(before.ids);
        const all = some.every(({ id }) => ids.has(id));
        for (const { id } of some) ids[all ? "delete" : "add"](id);
        return { ...before, ids };
      }),
    [],
  );
  const set = (some: ReviewHead[]) => setState({ search, ids: new Set(some.map(({ id }) => id)) });

  const itself = tickable.filter((row) => row === current);
  const turn = tickable.filter((row) => current && turnKey(row) === turnKey(current));
  const group = "Select";
  useCommands(
    mayDecide
      ? [
          { label: "Select this review", key: "x", group, disabled: !itself.length, run: () => toggle(itself) },
          { label: "Select its whole turn", key: "shift+x", group, disabled: turn.length < 2, run: () => toggle(turn) },
          {
            label: "Select all that are listed",
            group,
            disabled: !tickable.length,
            run: () => set(tickable.slice(0, MOST_AT_ONCE)),
          },
          { label: "Select none", key: "escape", group, disabled: !ticked.length, run: () => set([]) },
        ]
      : [],
  );

  return { mayDecide, ticked, toggle, set };
}

export type Selection = ReturnType<typeof useSelection>;
