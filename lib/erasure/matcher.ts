import { decodeHTMLStrict } from "entities/decode";

/** Says whether any string in a value holds the text. Keys are ours, and are not searched. */
export type Holds = (value: unknown) => boolean;

/** A tool's result is often JSON inside a string, and a link may hold another link. */
const MAX_LAYERS = 4;

/** A UUID, a digest or the id that an erasure gave. A few digits of a customer's number are in many of them by chance. */
const RANDOM_ID = /^(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|sha256:[0-9a-f]{64}|erased-[0-9a-f]{16})$/i;
const LOOKS_LIKE_JSON = /^\s*["[]|\{\s*"/;

const withoutJsonEscapes = (text: string): string =>
  text.replace(/\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])/g, (escaped) => JSON.parse(`"${escaped}"`));

const withoutPercents = (text: string): string =>
  text.replace(/(?:%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());

// Through upper case and back, so that "ß" meets "SS". A final sigma is the one letter that lower case has twice.
const folded = (text: string): string =>
  text
    .normalize("NFKC")
    .toUpperCase()
    .toLowerCase()
    .replaceAll("ς", "σ")
    .replace(/\s{2,}|[^\S ]/g, " ");

/** Matches in any case and with any white space, as the text stands or as JSON, a URL or HTML would spell it. */
export function matcherFor(text: string): Holds {
  const wanted = folded(text);
  const spellings = [...new Set([wanted, wanted.replaceAll(" ", "+")])];
  function inText(stored: string): boolean {
    if (RANDOM_ID.test(stored)) return folded(stored) === wanted;
    // In JSON, the "n" of a line break is no letter.
    let layer = LOOKS_LIKE_JSON.test(stored) ? withoutJsonEscapes(stored) : stored;
    for (let depth = 0; depth < MAX_LAYERS; depth++) {
      const plain = folded(layer);
      if (spellings.some((spelling) => plain.includes(spelling))) return true;
      const inner = decodeHTMLStrict(withoutPercents(withoutJsonEscapes(layer)));
      if (inner === layer) break;
      layer = inner;
    }
    return false;
  }
  const holds: Holds = (value) => {
    if (typeof value === "string") return inText(value);
    return typeof value === "object" && value !== null && Object.values(value).some(holds);
  };
  return holds;
}
