import { expect, test } from "vitest";
import { parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { withRuntime } from "@/test/database";
import { fromPlain } from "@/test/json";
import { inspectArguments } from "./inspect-arguments";

withRuntime();

test("defaults are filled in digit for digit, and the arguments stay as they were sent", () => {
  const sent = '{"id":9007199254740993,"dry_run":true}';
  const args = parseJson(sent);
  const found = inspectArguments(args, ['{"properties":{"id":{},"cap":{"default":1.10}}}']);
  expect(stringifyJson(found.effective)).toBe('{"id":9007199254740993,"dry_run":true,"cap":1.10}');
  expect(found).toMatchObject({ defaults: ["/cap"], unlisted: ["/dry_run"], unchecked: null });
  expect(stringifyJson(args)).toBe(sent);
  expect(inspectArguments(fromPlain({ a: 1 }), [])).toMatchObject({ defaults: [], unlisted: [], unchecked: null });
});
