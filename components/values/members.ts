// Finds the parts of JSON text without reading them, which takes milliseconds where parsing takes a second.

/** Where a member is in the text of its object or list. An item's key is its index. */
export interface Member {
  key: string;
  /** The start of the key, or of the value in a list. */
  from: number;
  start: number;
  end: number;
}

const [QUOTE, COMMA, SPACE, BACKSLASH] = [34, 44, 32, 92];
const opens = (code: number) => code === 91 || code === 123;
const closes = (code: number) => code === 93 || code === 125;

/** Just past the closing quote, or the end of the text if there is none. */
export function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let escapes = 0;
    while (text.charCodeAt(at - escapes - 1) === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return at + 1;
  }
  return text.length;
}

function endOfValue(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at) - 1;
    else if (opens(code)) depth++;
    else if (depth === 0 && (code === COMMA || code <= SPACE || closes(code))) return at;
    else if (closes(code)) depth--;
  }
  return text.length;
}

function skipSpace(text: string, from: number): number {
  let at = from;
  while (text.charCodeAt(at) <= SPACE) at++;
  return at;
}

/** A string by itself is the one thing that `JSON.parse` reads without loss. */
export const readString = (source: string): string =>
  source.includes("\\") ? JSON.parse(source) : source.slice(1, -1);

/** The members of well-formed text. Values other than objects and lists have none. */
export function splitMembers(source: string): Member[] {
  const members: Member[] = [];
  const first = skipSpace(source, 0);
  if (!opens(source.charCodeAt(first))) return members;
  const keyed = source[first] === "{";
  let from = skipSpace(source, first + 1);
  while (from < source.length && !closes(source.charCodeAt(from))) {
    const keyEnd = keyed ? endOfString(source, from) : from;
    const start = keyed ? skipSpace(source, skipSpace(source, keyEnd) + 1) : from;
    const end = endOfValue(source, start);
    members.push({ key: keyed ? readString(source.slice(from, keyEnd)) : String(members.length), from, start, end });
    from = skipSpace(source, skipSpace(source, end) + 1);
  }
  return members;
}

export const sourceOf = (source: string, { start, end }: Member): string => source.slice(start, end);
