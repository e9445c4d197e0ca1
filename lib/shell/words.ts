import type { CommandArgument, WordPart } from "unbash";
import type { Argument } from "./types";

/** `$'…'` is left unknown too, since shells differ in its escapes. */
function sortOf(part: WordPart): Argument["sort"] {
  if (part.type === "Literal" || part.type === "SingleQuoted") return "literal";
  if (part.type === "DoubleQuoted") return part.parts.every(({ type }) => type === "Literal") ? "literal" : "unknown";
  if (part.type !== "Glob") return "unknown";
  return (part.parts ?? []).every(({ type }) => type === "Literal") ? "pattern" : "unknown";
}

export function argumentOf(word: CommandArgument): Argument {
  if (word.type === "Assignment") return { value: word.text, sort: "unknown" };
  const parts = word.parts ?? [];
  const [first] = parts;
  // The program gets the name of a pipe.
  if (parts.length === 1 && first?.type === "ProcessSubstitution" && first.operator === "<")
    return { value: "/dev/fd/63", sort: "literal" };
  const sorts = parts.map(sortOf);
  if (sorts.includes("unknown")) return { value: word.text, sort: "unknown" };
  return { value: word.value, sort: sorts.includes("pattern") ? "pattern" : "literal" };
}
