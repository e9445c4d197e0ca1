import { resolve } from "node:path";
import { expect, test } from "vitest";
import { readSettings } from "./settings";

test("nothing needs to be set, and empty is the same as unset", () => {
  const defaults = {
    dataFolder: resolve(".holdshort"),
    host: "127.0.0.1",
    port: 3000,
    rateLimit: 1000,
    bounds: {},
    retention: {},
  };
  expect(readSettings({})).toEqual(defaults);
  expect(readSettings({ DATABASE_URL: "", PORT: "", HOLDSHORT_URL: "", HOLDSHORT_DATA_DIR: "" })).toEqual(defaults);
});

test("--port wins over PORT, and the public address loses its slash", () => {
  const settings = readSettings({ PORT: "8080", HOLDSHORT_URL: "https://Holdshort.example.com/" }, { port: "0" });
  expect(settings).toMatchObject({ port: 0, publicUrl: "https://holdshort.example.com" });
});

test.each([
  ["PORT", "eighty"],
  ["PORT", "65536"],
  ["DATABASE_URL", "mysql://app:sample-password@127.0.0.1/app"],
  ["DATABASE_URL", "postgres://app:123/sample-password@127.0.0.1/app"],
  ["HOLDSHORT_URL", "localhost:3000"],
  ["HOLDSHORT_URL", "not an address"],
  ["HOLDSHORT_URL", "https://example.com/reviews"],
  ["HOLDSHORT_URL", "https://user:sample-password@example.com"],
  ["HOLDSHORT_SECRET", "sample-password"],
  ["HOLDSHORT_RATE_LIMIT", "0"],
  ["HOLDSHORT_RATE_LIMIT", "1.5"],
])("%s=%s is refused by name, without its value", (name, value) => {
  const read = () => readSettings({ [name]: value });
  expect(read).toThrow(new RegExp(`^${name} must be `));
  expect(read).not.toThrow(value);
});
