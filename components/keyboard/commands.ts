import { useLayoutEffect, useRef } from "react";
import type { Scene, Stake } from "./model";

/** In the order in which the palette and the help list them. */
export const GROUPS = ["Decide", "This review", "Select", "Queue", "Views", "Go to", "Preferences"] as const;

export interface Command {
  /** As the palette and the help show it. No two commands of a group share one. */
  label: string;
  /**
   * In lower case: "t", "shift+x", "?", "escape" or "mod+enter", where mod is Cmd or Ctrl.
   * docs/operators.md lists the ones that are taken.
   */
  key?: string;
  /** "This review" unless given. */
  group?: (typeof GROUPS)[number];
  /** It stays in the help, but neither its key nor the palette runs it. */
  disabled?: boolean;
  /** What it would do if its key were a letter of a word. "view" unless given. */
  stake?: Stake;
  /** `typed` is text that was typed for it before it could run. */
  run: (typed?: string) => void;
}

const sources = new Set<{ current: Command[] }>();
const waits = new Set<{ wait: Scene["wait"] }>();
const waitListeners = new Set<() => void>();

/** Offers commands to the keys, the palette and the help for as long as the component is mounted. */
export function useCommands(commands: Command[]): void {
  const source = useRef(commands);
  // Layout effects, so that a key never reaches a command of what was on screen a moment ago.
  useLayoutEffect(() => {
    source.current = commands;
  });
  useLayoutEffect(() => {
    sources.add(source);
    return () => void sources.delete(source);
  }, []);
}

function useWait(wait: Scene["wait"]): void {
  useLayoutEffect(() => {
    if (!wait) return;
    const entry = { wait };
    waits.add(entry);
    return () => {
      waits.delete(entry);
      // By then, whatever took its place has registered its commands.
      for (const listener of waitListeners) queueMicrotask(listener);
    };
  }, [wait]);
}

/** No command runs while `paused`, as when something is being saved. */
export const usePausedKeys = (paused: boolean): void => useWait(paused ? "saving" : null);

/** Says that the review on screen cannot be decided yet. */
export const useLoadingReview = (loading: boolean): void => useWait(loading ? "loading" : null);

export function currentWait(): Scene["wait"] {
  if (waits.size === 0) return null;
  return [...waits].some(({ wait }) => wait === "saving") ? "saving" : "loading";
}

export function onWaitEnd(listener: () => void): () => void {
  waitListeners.add(listener);
  return () => void waitListeners.delete(listener);
}

export const listCommands = () =>
  [...sources].flatMap(({ current }) =>
    current.map((command) => ({ ...command, group: command.group ?? "This review" })),
  );

/** Where two commands share a key, it goes to one that is enabled, and then to the earlier group. */
export function commandFor(key: string): Command | undefined {
  const sharing = listCommands()
    .filter((command) => command.key === key)
    .sort((a, b) => GROUPS.indexOf(a.group) - GROUPS.indexOf(b.group));
  return sharing.find((command) => !command.disabled) ?? sharing[0];
}
