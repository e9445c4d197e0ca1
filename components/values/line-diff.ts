import { diffLines } from "diff";
import { diffText } from "./text-diff";

/** One line of a diff. The pieces that are `changed` are the words in which it differs from the other side. */
export interface DiffLine {
  type: "same" | "removed" | "added" | "header";
  pieces: { text: string; changed: boolean }[];
  /** It has no line break at its end, and that is a change. */
  unended?: true;
}

/** With more changed lines than this the comparison is slow, and the two texts are shown one after the other. */
const MAX_EDITS = 1000;

const linesOf = (text: string) => (text ? text.replace(/\n$/, "").split("\n") : []);
const plain = (type: DiffLine["type"], text: string): DiffLine => ({ type, pieces: [{ text, changed: false }] });

/** Removed lines and the added ones that follow them, with the changed words marked. */
function replaced(before: string[], after: string[]): DiffLine[] {
  const isOneSided = before.length === 0 || after.length === 0;
  const parts = isOneSided ? [] : diffText(before.join("\n"), after.join("\n"));
  return (["removed", "added"] as const).flatMap((type) => {
    if (isOneSided) return (type === "removed" ? before : after).map((line) => plain(type, line));
    const lines: DiffLine[] = [{ type, pieces: [] }];
    for (const part of parts.filter((each) => each.type === type || each.type === "same")) {
      for (const [index, text] of part.text.split("\n").entries()) {
        if (index > 0) lines.push({ type, pieces: [] });
        if (text) lines.at(-1)?.pieces.push({ text, changed: part.type === type });
      }
    }
    return lines;
  });
}

export function diffOfPair(before: string, after: string): DiffLine[] {
  // Where neither text ends its last line, that is no change and needs no mark.
  const end = before.endsWith("\n") || after.endsWith("\n") ? "" : "\n";
  const [old, fresh] = [before && before + end, after && after + end];
  const changes = diffLines(old, fresh, { maxEditLength: MAX_EDITS }) ?? [
    { value: old, removed: true, added: false },
    { value: fresh, removed: false, added: true },
  ];
  const lines = changes.flatMap(({ value, added, removed }, index) => {
    const [previous, next] = [changes[index - 1], changes[index + 1]];
    if (removed) return replaced(linesOf(value), next?.added ? linesOf(next.value) : []);
    if (added) return previous?.removed ? [] : replaced([], linesOf(value));
    return linesOf(value).map((line) => plain("same", line));
  });
  for (const [text, other] of [
    [old, "added"],
    [fresh, "removed"],
  ] as const) {
    const last = lines.findLast(({ type }) => type !== other);
    if (last && text && !text.endsWith("\n")) last.unended = true;
  }
  return lines;
}

/** `---` and `+++` name a file only as a pair. Alone, they are a removed comment or an added increment. */
function isHeader(lines: string[], index: number): boolean {
  const line = lines[index] ?? "";
  if (line.startsWith("--- "))
    return lines[index + 1]?.startsWith("+++ ") === true && lines[index + 2]?.startsWith("@@") === true;
  if (line.startsWith("+++ ")) return lines[index - 1]?.startsWith("--- ") === true && isHeader(lines, index - 1);
  return line !== "" && !/^[-+ ]/.test(line);
}

/** A unified diff, or a patch of Codex, which marks its lines in the same way. */
export function diffOfPatch(patch: string): DiffLine[] {
  const source = linesOf(patch);
  const lines: DiffLine[] = [];
  let [before, after]: [string[], string[]] = [[], []];
  function flush() {
    lines.push(...replaced(before, after));
    [before, after] = [[], []];
  }
  for (const [index, line] of source.entries()) {
    const sign = isHeader(source, index) ? "@" : line.charAt(0);
    if (sign !== "+" && (sign !== "-" || after.length)) flush();
    if (sign === "-") before.push(line.slice(1));
    else if (sign === "+") after.push(line.slice(1));
    else lines.push(sign === "@" ? plain("header", line) : plain("same", line.slice(1)));
  }
  flush();
  return lines;
}
