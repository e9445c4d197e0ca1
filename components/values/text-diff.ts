import { diffWordsWithSpace } from "diff";
import { commonEnds } from "./common-ends";

export interface Part {
  type: "same" | "removed" | "added";
  text: string;
}

/** Beyond this many changed words the comparison is slow, and its marks no longer help. */
const MAX_EDITS = 600;
/** A longer stretch is first cut in two, at some text that both sides have. */
const MAX_COMPARED = 30_000;
const MAX_CUTS = 100;
const ANCHOR = 48;
const LONGEST_WORD = 40;

const splitsPair = (text: string, at: number) => (text.codePointAt(at - 1) ?? 0) > 0xffff;
const inWord = (character = " ") => /[\p{L}\p{N}_\r]/u.test(character);

/** The shared ends, short of any word that a change touches. */
function sharedWords(before: string, after: string): { head: number; tail: number } {
  const ends = commonEnds(before, after);
  let { head, tail } = ends;
  while (head > 0 && ends.head - head < LONGEST_WORD && inWord(before[head - 1])) head--;
  while (tail > 0 && ends.tail - tail < LONGEST_WORD && inWord(before[before.length - tail])) tail--;
  if (splitsPair(before, head) || splitsPair(after, head)) head--;
  if (splitsPair(before, before.length - tail) || splitsPair(after, after.length - tail)) tail--;
  return { head, tail };
}

function findCut(before: string, after: string): [number, number] | null {
  for (const share of [0.5, 0.25, 0.75]) {
    let at = Math.floor(before.length * share);
    if (splitsPair(before, at)) at++;
    const anchor = before.slice(at, at + ANCHOR);
    const [nearest] = [after.indexOf(anchor, at), after.lastIndexOf(anchor, at)]
      .filter((found) => found >= 0 && !splitsPair(after, found))
      .sort((a, b) => Math.abs(a - at) - Math.abs(b - at));
    if (anchor.length === ANCHOR && nearest !== undefined) return [at, nearest];
  }
  return null;
}

/** Word by word, in bounded time. What is too different to compare is one removal and one addition. */
export function diffText(wholeBefore: string, wholeAfter: string): Part[] {
  const parts: Part[] = [];
  let [edits, cuts] = [MAX_EDITS, MAX_CUTS];

  function add(type: Part["type"], text: string): void {
    const last = parts.at(-1);
    if (last?.type === type) last.text += text;
    else if (text) parts.push({ type, text });
  }

  function compareMiddle(before: string, after: string): void {
    const comparable = before !== "" && after !== "" && edits > 0;
    if (comparable && before.length + after.length <= MAX_COMPARED) {
      const words = diffWordsWithSpace(before, after, { maxEditLength: edits });
      for (const { added, removed, value, count } of words ?? []) {
        add(added ? "added" : removed ? "removed" : "same", value);
        if (added || removed) edits -= count;
      }
      if (words) return;
      edits = 0;
    } else if (comparable && cuts-- > 0) {
      const cut = findCut(before, after);
      if (cut) {
        compare(before.slice(0, cut[0]), after.slice(0, cut[1]));
        compare(before.slice(cut[0]), after.slice(cut[1]));
        return;
      }
    }
    add("removed", before);
    add("added", after);
  }

  function compare(before: string, after: string): void {
    const { head, tail } = before === after ? { head: before.length, tail: 0 } : sharedWords(before, after);
    add("same", before.slice(0, head));
    compareMiddle(before.slice(head, before.length - tail), after.slice(head, after.length - tail));
    add("same", before.slice(before.length - tail));
  }

  compare(wholeBefore, wholeAfter);
  return parts;
}
