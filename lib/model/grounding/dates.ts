/** A day or a time of day. A part that the text leaves out is undefined. */
export interface Moment {
  written: string;
  sort: "day" | "time";
  /** Each way to read it: year, month and day, or hour, minute and second. */
  readings: (number | undefined)[][];
  /** The zone that follows a time, as it is named. */
  zone?: string;
}

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
// "May" is a month only with its capital: "3 may fail" is no date.
const MONTH =
  "(May|[Jj]an(?:uary)?|[Ff]eb(?:ruary)?|[Mm]ar(?:ch)?|[Aa]pr(?:il)?|[Jj]une?|[Jj]uly?|[Aa]ug(?:ust)?|" +
  "[Ss]ep(?:t|tember)?|[Oo]ct(?:ober)?|[Nn]ov(?:ember)?|[Dd]ec(?:ember)?)";
const DAY = String.raw`([0-3]?\d)(?:st|nd|rd|th)?`;
const YEAR = String.raw`((?:19|2\d)\d\d)`;
const HALF = String.raw` ?([aApP])\.?[mM]\b`;
// A minus is an offset only after seconds: 09:00-10:00 is a span.
const ZONE = String.raw`(?:\.? ?\(?(?<zone>Z|UTC|GMT|[A-Z]{1,2}[DS]T|[CEW]ET|(?:\+|(?<=:\d\d:[\d.]{2,12})-)\d\d:\d\d))?`;

type Parts = (string | undefined)[];

/** A date inside an id, such as `backup-2026-03-01`, is left to the id. */
const standingAlone = (pattern: string) => new RegExp(String.raw`(?<![\w./:]|[a-zA-Z]-)${pattern}(?![\w]|[.,]\d)`, "g");

const hourOf = (hour: string | undefined, half: string | undefined) =>
  half ? String((Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0)) : hour;

const SPELLINGS: [sort: Moment["sort"], pattern: RegExp, read: (parts: Parts) => Parts[]][] = [
  ["day", standingAlone(String.raw`${YEAR}[-/](\d\d?)[-/](\d\d?)`), (parts) => [parts]],
  [
    "day",
    standingAlone(String.raw`(\d\d?)[./](\d\d?)[./]${YEAR}`),
    ([a, b, year]) =>
      [
        [year, a, b],
        [year, b, a],
      ].filter(([, month]) => Number(month) <= 12),
  ],
  ["day", standingAlone(`${DAY} (?:of )?${MONTH}(?:,? ${YEAR})?`), ([day, month, year]) => [[year, month, day]]],
  ["day", standingAlone(`${MONTH}\\.? ${DAY}(?:,? ${YEAR})?`), ([month, day, year]) => [[year, month, day]]],
  [
    "time",
    standingAlone(String.raw`([0-2]?\d):([0-5]\d)(?::([0-5]\d)(?:\.\d{1,9})?)?(?:${HALF})?${ZONE}`),
    ([hour, minute, second, half]) => [[hourOf(hour, half), minute, second]],
  ],
  [
    "time",
    standingAlone(String.raw`([01]?\d)${HALF}${ZONE}`),
    ([hour, half]) => [[hourOf(hour, half), "0", undefined]],
  ],
];

const numberOf = (part: string | undefined) =>
  part === undefined ? undefined : MONTHS.indexOf(part.slice(0, 3).toLowerCase()) + 1 || Number(part);

/** Takes the dates and times out of a text, so that their digits count as no other number. */
export function takeMoments(text: string): { moments: Moment[]; rest: string } {
  const moments: Moment[] = [];
  let rest = text.replace(/(?<=\d{4}-\d\d-\d\d)T(?=\d\d:)/g, " ");
  for (const [sort, pattern, read] of SPELLINGS) {
    for (const match of rest.matchAll(pattern)) {
      const [written, ...parts] = match;
      const zone = match.groups?.zone?.replace(/^(Z|GMT|.00:00)$/, "UTC");
      moments.push({ written, sort, zone, readings: read(parts).map((reading) => reading.map(numberOf)) });
    }
    rest = rest.replace(pattern, " ; ");
  }
  return { moments, rest };
}

/**
 * True if `said` gives `known` again, in whatever spelling, and adds nothing to it. Naming another zone would, and so would
 * choosing between the two readings of 03/04/2026.
 */
export const isSameMoment = (said: Moment, known: Moment): boolean =>
  said.sort === known.sort &&
  (said.zone === undefined || said.zone === (known.zone ?? "UTC")) &&
  known.readings.length > 0 &&
  known.readings.every((source) =>
    said.readings.some((parts) => parts.every((part, at) => part === undefined || part === (source[at] ?? 0))),
  );
