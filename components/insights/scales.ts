import { formatLocalCount, formatWait } from "./words";

export interface Scale {
  ticks: number[];
  /** From 0 at the foot of the chart to 1 at its top. */
  heightOf(value: number): number;
  format(value: number): string;
}

export function countScale(largest: number): Scale {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(largest / 2)));
  const halves = [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8].map((step) => step * power);
  const half = halves.find((each) => Number.isInteger(each) && 2 * each >= largest) ?? 10 * power;
  return { ticks: [0, half, 2 * half], heightOf: (value) => value / (2 * half), format: formatLocalCount };
}

const MINUTE = 60_000;
const WAIT_TICKS = [1, 10, 60, 360, 1440, 10_080, 129_600].map((minutes) => minutes * MINUTE);

/** Logarithmic, or one wait over a weekend would flatten all the others. */
export function waitScale(largest: number): Scale {
  const ticks = WAIT_TICKS.filter((_, index) => (WAIT_TICKS[index - 1] ?? -1) < largest);
  const lift = (ms: number) => Math.log1p((3 * ms) / MINUTE);
  const top = lift(Math.max(largest, ...ticks));
  return { ticks: [0, ...ticks], heightOf: (value) => lift(value) / top, format: formatWait };
}
