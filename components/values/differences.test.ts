import fc from "fast-check";
import { expect, test } from "vitest";
import { anyString } from "@/test/arbitraries";
import { itemChanges } from "./item-changes";
import { diffText } from "./text-diff";

const side = (parts, other) => parts.flatMap(({ type, text }) => (type === other ? [] : [text])).join("");
const changed = (before, after) => diffText(before, after).flatMap(({ type, text }) => (type === "same" ? [] : [text]));
const items = (before, after) =>
  itemChanges({ pointer: "/list", before, after }).map(
    (change) => `${change.pointer} ${change.before} ${change.after}`,
  );

test("the parts of a comparison add up to both texts", () => {
  const text = fc.array(fc.oneof(anyString, fc.constant("some words ".repeat(2000))), { maxLength: 6 });
  fc.assert(
    fc.property(text, text, (one, other) => {
      const [before, after] = [one.join(""), other.join("")];
      const parts = diffText(before, after);
      return side(parts, "added") === before && side(parts, "removed") === after;
    }),
    { seed: 5, numRuns: 60 },
  );
});

test("whole words and whole emoji are marked", () => {
  expect(changed("pay 500 now", "pay 50 now")).toEqual(["500", "50"]);
  expect(changed("a 😀 b", "a 😁 b")).toEqual(["😀", "😁"]);
});

test("changes far apart in megabytes of text are found word by word", () => {
  const before = Array.from({ length: 500_000 }, (_, index) => `word${index}`).join(" ");
  const after = before.replace("word7 ", "first ").replace("word250000 ", "").replace("word499998", "last");
  expect(changed(before, after).map((text) => text.trim())).toEqual([
    "word7",
    "first",
    "word250000",
    "word499998",
    "last",
  ]);
});

test("a list that grew or shrank is compared item by item", () => {
  expect(items('["a","b","c"]', '["a","c"]')).toEqual(['/list/1 "b" null']);
  expect(items("[1,2]", "[0,1,2,10.10]")).toEqual(["/list/0 null 0", "/list/3 null 10.10"]);
  expect(items('[{"sku":"A","n":1},{"sku":"B","n":2,"tags":["x"]}]', '[{"sku":"B","n":3,"tags":["x","y"]}]')).toEqual([
    '/list/0 {"sku":"A","n":1} null',
    "/list/0/n 2 3",
    '/list/0/tags/1 null "y"',
  ]);
});

test("two removals are found among 100,000 items", () => {
  const list = Array.from({ length: 100_000 }, (_, index) => index);
  const fewer = list.filter((item) => item !== 3 && item !== 99_000);
  expect(items(JSON.stringify(list), JSON.stringify(fewer))).toEqual(["/list/3 3 null", "/list/99000 99000 null"]);
});

test("a change that cannot be told by item is never dropped", () => {
  expect(items('["••••••••"]', '["••••••••"]')).toHaveLength(1);
  const numbers = (from, length) => JSON.stringify(Array.from({ length }, (_, index) => from + index));
  expect(items(numbers(0, 1000), numbers(5000, 1001))).toHaveLength(1);
});
