import { useSyncExternalStore } from "react";

const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;
let skew = 0;

/** Deadlines follow the database's clock, so a reader whose own clock is wrong still sees the true time left. */
export function followServerClock(now: string): void {
  skew = Date.parse(now) - Date.now();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  timer ??= setInterval(() => {
    for (const notify of listeners) notify();
  }, 1000);
  return () => {
    listeners.delete(listener);
    if (listeners.size) return;
    clearInterval(timer);
    timer = undefined;
  };
}

/** Something read off the clock, which renders again only when it changes. Null on the server and while hydrating. */
export function useClock<Reading extends string | boolean>(read: (now: number) => Reading): Reading | null {
  return useSyncExternalStore(
    subscribe,
    () => read(Math.floor((Date.now() + skew) / 1000) * 1000),
    () => null,
  );
}

/** A length of time in its largest unit: "45s", "12m", "30h", "3d". */
export function formatSpan(milliseconds: number): string {
  const seconds = Math.floor(Math.abs(milliseconds) / 1000);
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  return seconds < 48 * 3600 ? `${Math.floor(seconds / 3600)}h` : `${Math.round(seconds / 86_400)}d`;
}
