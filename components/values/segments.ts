import { plural } from "@/lib/text";

/** A stretch of text to show as it is, or a label that stands for characters which cannot be seen. */
export type Segment = { type: "text"; text: string } | { type: "hidden" | "spaces" | "lines"; label: string };

const PICTURE = String.raw`\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?`;
/** Sequences whose invisible members do visible work: joined emoji, keycaps, three flags, and Persian half-spaces. */
const READABLE = [
  String.raw`${PICTURE}(?:\u200D${PICTURE}){0,4}`,
  String.raw`[#*0-9]\uFE0F\u20E3`,
  String.raw`\p{Script=Arabic}\u200C(?=\p{Script=Arabic})`,
  String.raw`\r\n|[\n\t ]`,
];
const FLAG = String.raw`\u{1F3F4}\u{E0067}\u{E0062}(?:\u{E0065}\u{E006E}\u{E0067}|\u{E0073}\u{E0063}\u{E0074}|\u{E0077}\u{E006C}\u{E0073})\u{E007F}`;
const HIDDEN = String.raw`\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\p{Noncharacter_Code_Point}\u2800`;

const scanner = (hidden: string) => new RegExp([FLAG, ...READABLE, `([${hidden}])`].join("|"), "gu");
const IN_PROSE = scanner(HIDDEN);
/** A no-break space is harmless in a sentence, but makes a command or an id a different one. */
const IN_VALUES = scanner(String.raw`${HIDDEN}\p{Zs}`);

const MAX_LINE_BREAKS = 3;
const MAX_SPACES = 40;

const codeOf = (character: string) => `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

function markHidden(text: string, exact: boolean, segments: Segment[]): void {
  let from = 0;
  let run = { character: "", count: 0 };
  for (const { 1: character, index } of text.matchAll(exact ? IN_VALUES : IN_PROSE)) {
    if (character === undefined) continue;
    if (index === from && character === run.character) {
      run.count += 1;
      segments[segments.length - 1] = { type: "hidden", label: `${codeOf(character)} ×${run.count}` };
    } else {
      if (index > from) segments.push({ type: "text", text: text.slice(from, index) });
      segments.push({ type: "hidden", label: codeOf(character) });
      run = { character, count: 1 };
    }
    from = index + character.length;
  }
  if (from < text.length) segments.push({ type: "text", text: text.slice(from) });
}

/** The label for white space that could push the rest of a text out of sight. */
function paddingOf(space: string): Segment | null {
  const breaks = space.split("\n").length - 1;
  if (breaks > MAX_LINE_BREAKS) return { type: "lines", label: plural(breaks - 1, "blank line") };
  const width = space.replaceAll("\t", "    ").length;
  if (width <= MAX_SPACES) return null;
  if (breaks) return { type: "lines", label: `${plural(breaks, "line break")}, ${space.length - breaks} spaces` };
  return { type: "spaces", label: `${space.length} ${space.includes("\t") ? "tabs or spaces" : "spaces"}` };
}

/** Splits untrusted text so that every character of it is either visible or named. */
export function toSegments(text: string, exact: boolean): Segment[] {
  const segments: Segment[] = [];
  let from = 0;
  for (const { 0: space, index } of text.matchAll(/[ \t\r\n]{4,}/g)) {
    const padding = paddingOf(space);
    if (!padding) continue;
    markHidden(text.slice(from, index), exact, segments);
    segments.push(padding);
    from = index + space.length;
  }
  markHidden(text.slice(from), exact, segments);
  return segments;
}

/** The start of a text, never cut through a character. */
export function headOf(text: string, length: number): string {
  const splitsPair = (text.codePointAt(length - 1) ?? 0) > 0xffff;
  return text.slice(0, splitsPair ? length + 1 : length);
}

/** Writes the hidden characters of JSON text as escapes, for an editor, which cannot show badges. The value stays the same. */
export const escapeHidden = (json: string): string =>
  json.replace(IN_VALUES, (match, hidden: string | undefined) =>
    hidden === undefined
      ? match
      : hidden.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
