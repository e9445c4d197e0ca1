export const formatLocalCount = (count: number): string => count.toLocaleString();

/** A share that is neither none nor all is never rounded to look so. */
export function formatShare(part: number, whole: number): string {
  const percent = Math.round((part * 100) / whole);
  if (percent === 0 && part > 0) return "<1%";
  return percent === 100 && part < whole ? ">99%" : `${percent}%`;
}

const inUnits = (count: number, size: number, large: string, small: string) =>
  `${Math.floor(count / size)}${large}${count % size ? ` ${count % size}${small}` : ""}`;

/** In at most two units: "45s", "12m 5s", "3h 20m", "2d 4h". */
export function formatWait(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return inUnits(seconds, 60, "m", "s");
  const minutes = Math.round(seconds / 60);
  return minutes < 1440 ? inUnits(minutes, 60, "h", "m") : inUnits(Math.round(minutes / 60), 24, "d", "h");
}

const formatter = (options: Intl.DateTimeFormatOptions) => {
  const format = new Intl.DateTimeFormat(undefined, options);
  return (at: string) => format.format(new Date(at));
};

export const STEP_NAMES = {
  day: {
    short: formatter({ month: "short", day: "numeric" }),
    long: formatter({ weekday: "short", month: "short", day: "numeric" }),
  },
  hour: {
    short: formatter({ hour: "numeric" }),
    long: formatter({ weekday: "short", hour: "numeric", minute: "2-digit" }),
  },
};
