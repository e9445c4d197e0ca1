import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MAX_VALUES } from "@/lib/base/limits";
import { jsonText } from "@/test/arbitraries";
import { changedPaths, diffJson } from "./diff";
import { quoteNonFinite } from "./non-finite";
import { parseJson, parseStored } from "./parse";
import { toPath, toPointer, valueAt } from "./pointer";
import { serialize, verbatim } from "./serialize";
import { canonicalJson, formatJson, stringifyJson } from "./stringify";
import { toPlain } from "./value";

describe("parseJson", () => {
  test("any JSON comes back whole, compact or indented", () => {
    fc.assert(
      fc.property(jsonText, (text) => {
        expect(stringifyJson(parseJson(text))).toBe(text);
        expect(stringifyJson(parseJson(formatJson(parseJson(text))))).toBe(text);
        // On Node 24, `JSON.parse` itself can take a key with an escape for another key that it has seen.
        if (!/\\.[^"]*":/.test(text)) expect(toPlain(parseJson(text))).toEqual(JSON.parse(text));
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test("accepts exactly the texts that JSON.parse accepts", () => {
    const pieces = [..."{}[]:,\"\\/*-+.eEu019 \t\n\r\f\u00a0\u2028\u0001'", "true", "null", '"a"', "NaN"];
    const accepts = (read) => {
      try {
        read();
        return true;
      } catch {
        return false;
      }
    };
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 7 }), (parts) => {
        const text = parts.join("");
        expect(accepts(() => parseJson(text, { onDuplicate() {} }))).toBe(accepts(() => JSON.parse(text)));
      }),
      { seed: 2, numRuns: 20_000 },
    );
  });

  test("names the place of a syntax error", () => {
    expect(() => parseJson('{\n  "a": 1\n  "b": 2}')).toThrow("a comma is expected at line 3, column 3 (position 13)");
  });

  test("refuses a repeated key, or reports it when asked", () => {
    const text = '{"a":[{"n":1,"\\u006e":9}]}';
    expect(() => parseJson(text)).toThrow("a key is repeated");
    const repeated = [];
    parseJson(text, { onDuplicate: (pointer) => repeated.push(pointer) });
    expect(repeated).toEqual(["/a/0/n"]);
  });

  test.each([
    ['{"a": "b', "a string is not closed at line 1, column 7"],
    ['["a\\x"]', "an unknown escape at line 1, column 4"],
    ['["\\u12"]', "four hex digits"],
    ['["a\tb"]', "a control character"],
    ["[1,\r\n// none\r\n]", "JSON has no comments at line 2, column 1"],
    ['{"a":1,}', "a field name in double quotes is expected"],
    ['{"a" 1}', "a colon is expected"],
    ['{"a":[1', "a closing ] is expected"],
    ["{} {}", "there is more text after the value"],
    ["[-Infinity]", "JSON has no NaN or Infinity"],
  ])("names the cause in %j", (text, cause) => expect(() => parseJson(text)).toThrow(cause));

  test("reads a string of a million escapes", () => {
    const text = 'a\n"'.repeat(500_000);
    expect(parseJson(JSON.stringify(text))).toBe(text);
  });

  test("counts every value, and those of JSON in a string, but no keys", () => {
    const counted = { '{"a":[1,null],"b":{}}': 5, '["[1,{},[]]"]': 5, '["a, b, c"]': 2 };
    for (const [text, values] of Object.entries(counted)) {
      expect(stringifyJson(parseJson(text, { maxValues: values }))).toBe(text);
      expect(() => parseJson(text, { maxValues: values - 1 })).toThrow(`more than ${values - 1} values`);
    }
  });

  test("reads what was stored whatever its number of values", () => {
    expect(parseStored(`[${"0,".repeat(MAX_VALUES)}0]`)).toHaveProperty("length", MAX_VALUES + 1);
  });

  test("reads NaN and Infinity when asked, to be quoted", () => {
    const value = parseJson('{"a":[1,NaN,"NaN"],"b":{"c":-Infinity},"d":Infinity}', { nonFinite: true });
    expect(quoteNonFinite(value, 2)).toEqual(["/a/1", "/b/c"]);
    expect(stringifyJson(value)).toBe('{"a":[1,"NaN","NaN"],"b":{"c":"-Infinity"},"d":"Infinity"}');
  });

  test("reads 100 levels and refuses 101", () => {
    const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
    expect(stringifyJson(parseJson(nested(100)))).toBe(nested(100));
    for (const depth of [101, 50_000]) expect(() => parseJson(nested(depth))).toThrow("more than 100 levels");
  });
});

test("canonical text ignores key order and tells long ids apart", () => {
  const canonical = (text) => canonicalJson(parseJson(text));
  expect(canonical('{"b":{"y":1,"x":2},"a":1}')).toBe(canonical('{"a":1,"b":{"x":2,"y":1}}'));
  expect(canonical("[9007199254740993]")).not.toBe(canonical("[9007199254740992]"));
});

test("a diff names each changed value, digits included", () => {
  const before = parseJson('{"price":10.10,"a/b":{"x":1,"gone":null},"list":[1,2],"tags":["a"],"same":1}');
  const after = parseJson('{"price":10.1,"a/b":{"x":1},"list":[1,3],"tags":[],"same":1,"new":"1"}');
  expect(diffJson(before, after)).toEqual([
    { pointer: "/price", before: "10.10", after: "10.1" },
    { pointer: "/a~1b/gone", before: "null", after: null },
    { pointer: "/list/1", before: "2", after: "3" },
    { pointer: "/tags", before: '["a"]', after: "[]" },
    { pointer: "/new", before: null, after: '"1"' },
  ]);
});

test("a list with more than a thousand changes is one change", () => {
  const rows = (count, value) => parseJson(JSON.stringify({ id: value, rows: Array(count).fill(value) }));
  expect(diffJson(rows(999, 1), rows(999, 2))).toHaveLength(1000);
  expect(diffJson(rows(1001, 1), rows(1001, 2)).map(({ pointer }) => pointer)).toEqual(["/id", "/rows"]);
  expect(changedPaths(rows(1, 1), rows(1, 2))).toEqual([["id"], ["rows", 0]]);
});

test("a pointer leads back to its value", () => {
  const path = ["a/b", "~1", "0"];
  expect(toPath(toPointer(path))).toEqual(path);
  expect(valueAt(parseJson('{"a/b":{"~1":["found"]}}'), path)).toBe("found");
});

test("serialize copies verbatim text as it is", () => {
  const reply = { call: verbatim('{"id":9007199254740993}'), none: verbatim(null), absent: undefined, list: ["\0"] };
  expect(serialize(reply)).toBe('{"call":{"id":9007199254740993},"none":null,"list":["\\u0000"]}');
});
