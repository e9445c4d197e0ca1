import { expect, test } from "vitest";
import { parseJson } from "@/lib/base/json/parse";
import { compileCondition, conditionFault, toCel } from "./condition";

const FAILS = "fails";

function evaluate(condition, args) {
  expect(conditionFault(condition)).toBeNull();
  const result = compileCondition(condition).evaluate({ args: toCel(parseJson(JSON.stringify(args))), tool: "pay" });
  return typeof result === "boolean" ? result : FAILS;
}

test.each([
  ["args.x == 42", 42, true],
  ["args.x == 42", 41.5, false],
  ["args.x == 42u", 42, true],
  ["args.x == 42", "42", FAILS],
  ["args.x == 42", [42], FAILS],
  ["args.x == 42", null, FAILS],
  ["args.x == true", "true", FAILS],
  ["args.x == true", 1, FAILS],
  ['args.x != "prod"', "dev", true],
  ['args.x != "prod"', ["prod"], FAILS],
  ['args.x != "prod"', null, FAILS],
  ['!(args.x == "prod")', { name: "prod" }, FAILS],
  ["args.x == [1, 2]", [1, 2], true],
  ["args.x == [1, 2]", [1, "2"], FAILS],
  ["args.x == [1, 2]", [3, "2"], false],
  ['args.x == {"id": 1}', { id: 1 }, true],
  ['args.x == {"id": 1}', { id: "1" }, FAILS],
  ['args.x == {"id": 1}', { other: 1 }, false],
  ["args.x in [41, 42]", 42, true],
  ["args.x in [41, 42]", 7, false],
  ["args.x in [41, 42]", "42", FAILS],
  ['args.x in [42, "42"]', "42", true],
  ['args.x in {"prod": 1}', ["prod"], FAILS],
  ["42 in args.x", [1, "42"], FAILS],
  ["42 in args.x", ["a", 42], true],
  ['"prod" in args.x', "prod", FAILS],
  ['"prod" in args.x', { first: ["prod"] }, FAILS],
  ['"team" in args.x', { team: null }, true],
  ['"team" in args.x', { owner: "me" }, false],
  ['"y" in args', "y", false],
  ['args.x.exists(each, each == "prod")', [["prod"]], FAILS],
  ['args.x.exists(each, each == "prod")', { first: "prod" }, FAILS],
  ['args.x.all(each, each.endsWith(".com"))', {}, FAILS],
  ["args.x.filter(each, each == 1).size() == 0", ["1"], FAILS],
  ['type(args.x) == map && args.x.all(key, key == "a")', { a: 1 }, true],
  ["args.x.all(key, args.x[key] == 1)", { a: 1 }, true],
  ['args.all(key, key in ["x"])', 1, true],
  ["type(args.x) == string", 1, false],
  ["string(args.x) == '42'", 42, true],
  ["timestamp(args.x) == timestamp('2030-01-01T00:00:00Z')", "2030-01-01T01:00:00+01:00", true],
  ["double(args.x) > 100.0", "5000.50", true],
  ["double(args.x) > 100.0", "1,000", FAILS],
  ["double(args.x) > 100.0", "NaN", FAILS],
  ["int(args.x) <= 100", "", FAILS],
  ["size(args.x) <= 3", "*", FAILS],
  ["args.x.size() <= 3", [1], FAILS],
  ['size(dyn(args["x"])) <= 3', [1], FAILS],
  ["type(args.x) == list && size(args.x) <= 3", [1], true],
  ["type(args.x) != list || size(args.x) > 3", "1-9", true],
  ["size(args.x) > 0 && args.x.all(id, id > 0)", [1], true],
  ["size(args.x) > 3 && args.x.all(id, id > 0)", "1-9", FAILS],
  ['size(args.x) < 9 && args.x.startsWith("a")', "ab", true],
  ["size(args.x.trim()) < 9", "ab", true],
  ['args.x.split(",").all(part, size(part) < 3)', "a,b", true],
  ["args.x.all(each, size(each) < 3)", [["long"]], FAILS],
  ["args.x.filter(each, true).all(each, size(each) < 3)", [["long"]], FAILS],
  ["size(args) == 1 && size(tool) == 3 && args.all(name, size(name) == 1)", 1, true],
  ['args.x.exists(each, each == "prod") && args.x[0] == "a"', { first: "prod" }, FAILS],
  ['"%s".format([args.x]) != "prod"', ["prod"], FAILS],
  ["args.x && true", "yes", FAILS],
  ["args.x || false", 0, FAILS],
  ["!args.x", 0, FAILS],
])("%s on %j: %s", (condition, x, expected) => {
  expect(evaluate(condition, { x })).toBe(expected);
});

test.each([
  ["args.x == null", null, true],
  ["args.x == null", "null", false],
  ["null != args.x", [1], true],
  ["args.x != null && args.x == 42", null, false],
  ['args.x in [null, "a"]', null, true],
  ['args.x in [null, "a"]', "b", false],
  ['args.x in [null, "a"]', 1, FAILS],
  ["null in args.x", [1, null], true],
])("any value may be tested for null: %s on %j", (condition, x, expected) => {
  expect(evaluate(condition, { x })).toBe(expected);
});

test.each([
  ["has(args.limit)", { limit: null }, true],
  ["has(args.limit)", {}, false],
  ["has(args.page.limit)", { page: { limit: null } }, true],
  ["has(args.page.limit)", { page: null }, false],
  ["has(args.page.limit)", {}, false],
  ["has(args.page.limit)", { page: '{"limit": 1}' }, FAILS],
  ["has(args.page.limit)", { page: [{ limit: 1 }] }, FAILS],
  ["args.pages.exists(page, has(page.limit))", { pages: [{}, { limit: null }] }, true],
])("%s on %j: %s", (condition, args, expected) => {
  expect(evaluate(condition, args)).toBe(expected);
});

test.each([
  ['args.sql.matches("drop (table")', /RE2 pattern/],
  ['args.sql.matches("(?<=a)b" + "(?!c)")', /RE2 pattern/],
  ['args.to.all(each, each.matches("[a"))', /RE2 pattern/],
  ['timestamp(args.at) < timestamp("tomorrow")', /"timestamp" fails/],
  ['duration(args.for) < duration("2 days")', /"duration" fails/],
  ['startsWith(args.path, "/tmp")', /not called this way/],
  ["args.path.startsWith()", /not called this way/],
])("%s could never be evaluated, and is refused", (condition, fault) => {
  expect(conditionFault(condition)).toMatch(fault);
});

test("a stored condition whose pattern cannot compile still loads, and fails", () => {
  const { evaluate } = compileCondition('tool.matches("(")');
  expect(evaluate({ tool: "pay" })).toEqual({ failure: expect.any(String) });
});
