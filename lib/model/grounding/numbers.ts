/** One spelling for each amount, with no rounding: 249, 249.00 and 2.49e2 are all `249e0`. The sign is dropped. */
export function amountOf(written: string, powerOfTen = 0): string {
  const [mantissa = "", exponent = "0"] = written.toLowerCase().replace(/^-|,/g, "").split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  const digits = (whole + fraction).replace(/^0+/, "");
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  if (end === 0) return "0";
  return `${digits.slice(0, end)}e${Number(exponent) + powerOfTen - fraction.length + digits.length - end}`;
}

const SMALL = (
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen " +
  "eighteen nineteen"
).split(" ");
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");

export const NUMBER_WORDS = new Map([
  ...SMALL.map((word, index) => [word, index] as const),
  ...TENS.map((word, index) => [word, 20 + 10 * index] as const),
]);

/** As powers of ten. */
export const SCALES = new Map([
  ["hundred", 2],
  ["k", 3],
  ["thousand", 3],
  ["million", 6],
  ["billion", 9],
]);

const TIME_UNITS: [RegExp, number][] = [
  [/^(ms|millis|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1_000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
];

/** The amount as a length of time, which lets 30 seconds stand for 30000 ms. */
export function durationOf(amount: string, unit: string): string | null {
  const ms = TIME_UNITS.find(([pattern]) => pattern.test(unit))?.[1];
  return ms ? `${Number(amount) * ms}ms` : null;
}
