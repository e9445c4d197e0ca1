import fc from "fast-check";
import { expect, test } from "vitest";
import { sourceOf, splitMembers } from "@/components/values/members";
import { parseJson } from "@/lib/base/json/parse";
import { valueAt } from "@/lib/base/json/pointer";
import { stringifyJson } from "@/lib/base/json/stringify";
import { isObject, membersOf } from "@/lib/base/json/value";
import { anyString, jsonObjectText, jsonText } from "@/test/arbitraries";
import { localIssues, marksOf } from "./problems";
import {
  addMember,
  isFormable,
  isJson,
  LARGE_TEXT,
  removeMember,
  replaceMember,
  startingText,
  typedOf,
  writeJson,
  writeNumber,
  writeString,
} from "./source";

const compact = (text) => stringifyJson(parseJson(text));

/** Goes down as the form's fields do, and applies `edit` to the object or list that it ends in. */
function editAt(source, [turn, ...turns], edit, path = []) {
  const members = splitMembers(source);
  const inner = members.filter((member) => "{[".includes(source[member.start]));
  if (turn === undefined || !inner.length) return edit(source, members, path);
  const member = inner[turn % inner.length];
  return replaceMember(source, member, editAt(sourceOf(source, member), turns, edit, [...path, member.key]));
}

test("any one edit through the form leaves all other text untouched", () => {
  const edits = fc.record({
    json: jsonObjectText,
    laidOut: fc.boolean(),
    turns: fc.array(fc.nat(), { maxLength: 3 }),
    pick: fc.nat(),
    verb: fc.constantFrom("replace", "remove", "add"),
    value: fc.oneof(jsonText, anyString.map(writeString)),
    name: anyString.map((name) => `new ${name}`),
  });
  fc.assert(
    fc.property(edits, ({ json, laidOut, turns, pick, verb, value, name }) => {
      const text = laidOut ? startingText(json) : json;
      const expected = parseJson(json);
      let allowedLoss = 0;
      const edited = editAt(text, turns, (source, members, path) => {
        const target = valueAt(expected, path);
        expect(members.map(({ key }) => key)).toEqual(membersOf(target).map(([key]) => key));
        const member = members[pick % members.length];
        if (verb === "add" || !member) {
          if (isObject(target)) target.set(name, parseJson(value));
          else target.push(parseJson(value));
          return addMember(source, members, isObject(target) ? name : null, value, path.length);
        }
        if (verb === "replace") {
          allowedLoss = member.end - member.start;
          if (isObject(target)) target.set(member.key, parseJson(value));
          else target[member.key] = parseJson(value);
          return replaceMember(source, member, value);
        }
        const separator = 2 * (2 * path.length + 2);
        allowedLoss = member.end - member.from + separator;
        if (isObject(target)) target.delete(member.key);
        else target.splice(Number(member.key), 1);
        return removeMember(source, members, member);
      });

      expect(compact(edited)).toBe(stringifyJson(expected));
      let head = 0;
      while (head < text.length && text[head] === edited[head]) head++;
      expect(edited.endsWith(text.slice(head + allowedLoss))).toBe(true);
    }),
    { seed: 5, numRuns: 500 },
  );
});

test.each(["", "-", "1e", "007", "1,5", "0x10", "Infinity", '1,"admin":true'])(
  "%j typed as a number is kept as typed, and is not JSON",
  (typed) => {
    const text = `{"list":[${writeNumber(typed)}],"what?":"why?"}`;
    expect([isJson(text), isFormable(text), typedOf(writeNumber(typed))]).toEqual([false, true, typed]);
    expect(localIssues(text).map(({ pointer }) => pointer)).toEqual(["/list/0"]);
  },
);

test("a whole number or value is written as typed, and JSON for one value cannot spill into the next", () => {
  for (const typed of ["9007199254740993", "10.10", "-0", "1E+400"]) expect(writeNumber(typed)).toBe(typed);
  expect(writeJson(" [10.10] ")).toBe("[10.10]");
  expect(isJson(`{"a":${writeJson('1,"b":2')}}`)).toBe(false);
});

test.each(["", "[]", "{", '{"a":1,}', '{?"a":1}', '{"a":"b'])("the form does not show %j", (text) => {
  expect(isFormable(text)).toBe(false);
});

test("large arguments get line breaks and grow by no more than a hundredth", () => {
  const json = JSON.stringify({ rows: Array.from({ length: LARGE_TEXT / 10 }, (_, id) => ({ id, text: 'a,"b' })) });
  const text = startingText(json);
  expect(text.replaceAll("\n", "")).toBe(json);
  expect(text.length).toBeGreaterThan(json.length);
  expect(text.length).toBeLessThan(json.length * 1.01);
});

test("an issue is marked at its field, at the object that lacks it, or where the JSON breaks", () => {
  const marked = (text, issues) => marksOf(text, issues).map(({ from, to }) => text.slice(from, to));
  const issues = ["/a~1b/1", "/c/gone"].map((pointer) => ({ pointer, detail: "Wrong" }));
  expect(marked('{"a/b": [1, 22], "c": {"d": 3}}', issues)).toEqual(["22", '"c": {']);
  expect(marked('{"a": 1 x}', localIssues('{"a": 1 x}'))).toEqual(["x"]);
});
