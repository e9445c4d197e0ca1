import { useEffect, useState } from "react";

const KEY = "holdshort:ticks";
const MAX_LISTS = 200;

type Lists = [list: string, ticks: number[]][];

function load(): Lists {
  try {
    return [...new Map<string, number[]>(JSON.parse(localStorage.getItem(KEY) ?? "[]"))];
  } catch {
    return [];
  }
}

function save(list: string, ticks: number[]): void {
  const lists: Lists = [[list, ticks], ...load().filter(([name]) => name !== list)];
  try {
    localStorage.setItem(KEY, JSON.stringify(lists.slice(0, MAX_LISTS)));
  } catch {
    // Without storage, the ticks last as long as the page.
  }
}

/** The ticked positions of a checklist. They are a note to self, kept in this browser and no part of the decision. */
export function useTicks(list: string): [ticks: number[], toggle: (index: number) => void] {
  const [ticks, setTicks] = useState<number[]>([]);
  useEffect(() => {
    const read = () => setTicks(load().find(([name]) => name === list)?.[1] ?? []);
    read();
    window.addEventListener("storage", read);
    return () => window.removeEventListener("storage", read);
  }, [list]);

  function toggle(index: number) {
    const next = ticks.includes(index) ? ticks.filter((tick) => tick !== index) : [...ticks, index];
    setTicks(next);
    save(list, next);
  }
  return [ticks, toggle];
}
