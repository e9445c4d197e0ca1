import fc from "fast-check";
import { expect, test } from "vitest";
import { escapeHidden } from "@/lib/base/hidden-characters";
import { headOf, toSegments } from "./segments";

const shown = (text, exact = true) =>
  toSegments(text, exact)
    .map((segment) => (segment.type === "text" ? segment.text : `[${segment.label}]`))
    .join("");

test.each([
  ["a\u202Eb", "a[U+202E]b"],
  ["a\u0000b\ud83d", "a[U+0000]b[U+D83D]"],
  ["a\u200B\u200B\u200Bb\u200B", "a[U+200B ×3]b[U+200B]"],
  ["safe\rrm", "safe[U+000D]rm"],
  ["a\u200Db\uFE0F", "a[U+200D]b[U+FE0F]"],
  ["😀\u{E0041}\u{E0100}", "😀[U+E0041][U+E0100]"],
  ["\u3164\u2028", "[U+3164][U+2028]"],
  [`a${"\n".repeat(201)}b`, "a[200 blank lines]b"],
  [`a${" \r\n".repeat(11)}b`, "a[10 blank lines]b"],
  [`a${" ".repeat(300)}b`, "a[300 spaces]b"],
])("names what cannot be seen in %j", (text, expected) => {
  expect(shown(text)).toBe(expected);
});

test.each(["שלום", "می\u200Cخواهم", "👩‍👩‍👧 🧑🏽‍💻 ❤️ 1️⃣ 🇳🇱 🏴󠁧󠁢󠁷󠁬󠁳󠁿", "if a:\r\n\r\n        b\tc"])(
  "leaves %j readable",
  (text) => {
    expect(shown(text)).toBe(text);
  },
);

test("marks a no-break space in a value, and not in a sentence", () => {
  expect([shown("a\u00A0b"), shown("a\u00A0b", false)]).toEqual(["a[U+00A0]b", "a\u00A0b"]);
});

test("never cuts through an emoji", () => {
  expect([headOf("a😀b", 1), headOf("a😀b", 2), headOf("a😀b", 3)]).toEqual(["a", "a😀", "a😀"]);
});

test("escaping hidden characters keeps the value", () => {
  const text = fc.string({
    unit: fc.oneof(fc.string({ unit: "binary", maxLength: 1 }), fc.constantFrom("\\", "\u202E", "\u{E0041}")),
  });
  fc.assert(
    fc.property(text, (value) => JSON.parse(escapeHidden(JSON.stringify(value))) === value),
    { seed: 1 },
  );
  expect(escapeHidden('"\u202E\u{E0041}"')).toBe(String.raw`"\u202e\udb40\udc41"`);
});
