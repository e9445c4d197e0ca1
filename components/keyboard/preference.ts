import { useSyncExternalStore } from "react";

function subscribe(listener: () => void) {
  addEventListener("storage", listener);
  return () => removeEventListener("storage", listener);
}

/** A switch that this browser remembers. Where it allows no storage, the choice lasts as long as the page. */
export function preference(name: string, initial: boolean) {
  const key = `holdshort.${name}`;
  let unstored = initial;
  function get(): boolean {
    try {
      return (localStorage.getItem(key) ?? String(unstored)) === "true";
    } catch {
      return unstored;
    }
  }
  function set(on: boolean): void {
    try {
      localStorage.setItem(key, String(on));
    } catch {
      unstored = on;
    }
    // The browser tells only the other tabs.
    dispatchEvent(new Event("storage"));
  }
  return { get, set, useValue: () => useSyncExternalStore(subscribe, get, () => initial) };
}

/** Speech input and tremors press keys by accident, so these can be turned off (WCAG 2.1.4). */
export const singleKeys = preference("single-keys", true);
