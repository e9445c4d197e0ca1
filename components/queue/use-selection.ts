import { useCallback, useState } from "react";
import { useCommands } from "@/components/keyboard/commands";
import { turnKey } from "@/lib/reviews/turns";
import type { ReviewHead } from "@/lib/reviews/types";
import { usePushedOff } from "./use-pushed-off";

export const MOST_AT_ONCE = 100;

interface Listed {
  listed: ReviewHead[];
  /** Whether the listing goes on past these rows. */
  more: boolean;
  search: string;
  selectedId: string | null;
  mayDecide: boolean;
}

const byId = (some: ReviewHead[]) => new Map(some.map((row) => [row.id, row]));

/**
 * The pending rows that are ticked to be decided together. Another listing starts with none.
 * `rows` is what to show: those that are listed, and then any ticked ones that arrivals have pushed off the page.
 */
export function useSelection({ listed, more, search, selectedId, mayDecide }: Listed) {
  const [state, setState] = useState({ search, chosen: byId([]) });
  if (state.search !== search) setState({ search, chosen: byId([]) });

  const onPage = byId(listed);
  const missing = [...state.chosen.values()].filter(({ id }) => !onPage.has(id));
  const rows = [...listed, ...usePushedOff(search, more ? missing : [])];
  const current = rows.find(({ id }) => id === selectedId);
  const tickable = mayDecide ? rows.filter((row) => row.status === "pending") : [];
  const ticked = tickable.filter((row) => state.chosen.has(row.id));

  // One that has left the listing is forgotten, so that it does not come back ticked.
  const [left, setLeft] = useState(0);
  if (state.search === search && ticked.length < state.chosen.size) {
    setLeft(left + state.chosen.size - ticked.length);
    setState({ search, chosen: byId(ticked) });
  } else if (left > 0 && ticked.length === 0) setLeft(0);

  /** Ticks all of them, or unticks them if they all are. */
  const toggle = useCallback((some: ReviewHead[]) => {
    setLeft(0);
    setState((before) => {
      const chosen = new Map(before.chosen);
      const all = some.every(({ id }) => chosen.has(id));
      for (const row of some) all ? chosen.delete(row.id) : chosen.set(row.id, row);
      return { ...before, chosen };
    });
  }, []);
  function set(some: ReviewHead[]) {
    setLeft(0);
    setState({ search, chosen: byId(some) });
  }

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

  return { mayDecide, rows, ticked, left, toggle, set };
}

export type Selection = ReturnType<typeof useSelection>;
