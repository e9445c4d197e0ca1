import { codeOf, IN_PROSE, IN_VALUES } from "@/lib/base/hidden-characters";
import { plural } from "@/lib/base/text";

/** A stretch of text to show as it is, or a label that stands for characters which cannot be seen. */
export type Segment = { type: "text"; text: string } | { type: "hidden" | "spaces" | "lines"; label: string };

const MAX_LINE_BREAKS = 3;
const MAX_SPACES = 40;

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
