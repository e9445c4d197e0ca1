/** Says whether any string in a value holds the text. Keys are ours, and are not searched. */
export type Holds = (value: unknown) => boolean;

// A tool's result is often JSON inside a string, so a character may stand behind several backslashes.
const ESCAPE = /\\+(?:u([0-9a-f]{4})|([nrt]))?/gi;
const PERCENT_ENCODED = /(?:%[0-9a-f]{2})+/gi;

const decoded = (text: string): string =>
  text
    .replace(ESCAPE, (_, hex?: string, space?: string) =>
      hex ? String.fromCharCode(Number.parseInt(hex, 16)) : space ? " " : "",
    )
    .replace(PERCENT_ENCODED, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());

// Through upper case and back, so that "ß" meets "SS". A final sigma is the one letter that lower case has twice.
const folded = (text: string): string =>
  text
    .normalize("NFKC")
    .toUpperCase()
    .toLowerCase()
    .replaceAll("ς", "σ")
    .replace(/\s{2,}|[^\S ]/g, " ");

/** Matches in any case and with any white space, as the text stands or as JSON or a URL would spell it. */
export function matcherFor(text: string): Holds {
  const wanted = folded(text);
  const inJson = folded(JSON.stringify(text.replace(/\s+/g, " ")).slice(1, -1));
  function inText(stored: string): boolean {
    const plain = folded(stored);
    if (plain.includes(wanted) || plain.includes(inJson)) return true;
    return /[\\%]/.test(stored) && folded(decoded(stored)).includes(wanted);
  }
  const holds: Holds = (value) => {
    if (typeof value === "string") return inText(value);
    return typeof value === "object" && value !== null && Object.values(value).some(holds);
  };
  return holds;
}
