import { useLayoutEffect, useRef } from "react";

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
  run: () => void;
}

const sources = new Set<{ current: Command[] }>();
const pauses = new Set<object>();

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

/** No key does anything while `paused`, as when something is being saved. */
export function usePausedKeys(paused: boolean): void {
  useLayoutEffect(() => {
    if (!paused) return;
    const pause = {};
    pauses.add(pause);
    return () => void pauses.delete(pause);
  }, [paused]);
}

export const keysArePaused = (): boolean => pauses.size > 0;

export const listCommands = () =>
  [...sources].flatMap(({ current }) =>
    current.map((command) => ({ ...command, group: command.group ?? "This review" })),
  );

/** Where two commands share a key, it goes to the earlier group. */
export const commandFor = (key: string): Command | undefined =>
  listCommands()
    .filter((command) => command.key === key && !command.disabled)
    .sort((a, b) => GROUPS.indexOf(a.group) - GROUPS.indexOf(b.group))[0];
