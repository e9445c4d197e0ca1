import fc from "fast-check";
import { expect, test } from "vitest";
import { diffOfPair, diffOfPatch } from "./line-diff";

const drawn = (lines) =>
  lines.map(
    ({ type, pieces }) => `${type} ${pieces.map(({ text, changed }) => (changed ? `[${text}]` : text)).join("")}`,
  );

test("one flipped sign is marked", () => {
  expect(drawn(diffOfPair("def f():\n  if a > b:\n    go()", "def f():\n  if a < b:\n    go()"))).toEqual([
    "same def f():",
    "removed   if a [>] b:",
    "added   if a [<] b:",
    "same     go()",
  ]);
});

test("both texts can be read back from their diff, to the last line break", () => {
  const text = fc.array(fc.constantFrom("a", "b c", "\n", "\n", " ", "\r\n", "😀")).map((parts) => parts.join(""));
  const side = (lines, other) =>
    lines
      .filter(({ type }) => type !== other)
      .map(({ pieces, unended }) => pieces.map((piece) => piece.text).join("") + (unended ? "" : "\n"))
      .join("");
  fc.assert(
    fc.property(text, text, (before, after) => {
      const end = before.endsWith("\n") || after.endsWith("\n") ? "" : "\n";
      const lines = diffOfPair(before, after);
      expect([side(lines, "added"), side(lines, "removed")]).toEqual([before && before + end, after && after + end]);
    }),
    { seed: 16, numRuns: 500 },
  );
});

test("a patch keeps every line, and a removed comment is not taken for a file's name", () => {
  expect(
    drawn(diffOfPatch("--- a/x.sql\n+++ b/x.sql\n@@ -1,3 +1,2 @@\n--- keep\n-limit 10\n+limit 99\n end\nstray")),
  ).toEqual([
    "header --- a/x.sql",
    "header +++ b/x.sql",
    "header @@ -1,3 +1,2 @@",
    "removed [-- keep]",
    "removed limit [10]",
    "added limit [99]",
    "same end",
    "header stray",
  ]);
});
