import { expect, test } from "vitest";
import { readModelSettings } from "./settings";

const LOCAL = { HOLDSHORT_MODEL: "compatible/org/small:q4", HOLDSHORT_MODEL_URL: "http://127.0.0.1:8080/v1/" };

test("there is no model unless one is named", () => {
  expect(readModelSettings({ HOLDSHORT_MODEL: "", OPENAI_API_KEY: "sample-key" })).toBeNull();
});

test("a compatible model needs only its address, and gets no other provider's key", () => {
  expect(readModelSettings({ ...LOCAL, OPENAI_API_KEY: "sample-key" })).toEqual({
    name: "compatible/org/small:q4",
    provider: "compatible",
    id: "org/small:q4",
    url: "http://127.0.0.1:8080/v1",
    key: null,
    timeLimitMs: 60_000,
    reasoningTokens: 4000,
    effort: "low",
    concurrency: 4,
    dailyTokens: 2_000_000,
  });
});

test.each([
  ["anthropic", "ANTHROPIC_API_KEY"],
  ["openai", "OPENAI_API_KEY"],
])("%s takes its key from HOLDSHORT_MODEL_KEY, else %s", (provider, usual) => {
  const env = { HOLDSHORT_MODEL: `${provider}/sample` };
  expect(readModelSettings({ ...env, [usual]: "usual\n" })?.key).toBe("usual");
  expect(readModelSettings({ ...env, [usual]: "usual", HOLDSHORT_MODEL_KEY: "own" })?.key).toBe("own");
  expect(() => readModelSettings(env)).toThrow(`HOLDSHORT_MODEL_KEY or ${usual} must be set`);
  expect(readModelSettings({ ...LOCAL, ...env })).toMatchObject({ url: "http://127.0.0.1:8080/v1", key: null });
});

test.each([
  ["HOLDSHORT_MODEL", "sample-password"],
  ["HOLDSHORT_MODEL", "other/sample-password"],
  ["HOLDSHORT_MODEL", "openai/"],
  ["HOLDSHORT_MODEL_URL", ""],
  ["HOLDSHORT_MODEL_URL", "localhost:8080"],
  ["HOLDSHORT_MODEL_URL", "http://user:sample-password@127.0.0.1/v1"],
  ["HOLDSHORT_MODEL_URL", "http://127.0.0.1/v1?key=sample-password"],
  ["HOLDSHORT_MODEL_KEY", "Bearer sample-password"],
  ["HOLDSHORT_MODEL_TIMEOUT", "soon"],
  ["HOLDSHORT_MODEL_TIMEOUT", "1h"],
  ["HOLDSHORT_MODEL_CONCURRENCY", "0"],
  ["HOLDSHORT_MODEL_DAILY_TOKENS", "1e6"],
])("%s=%s is refused by name, without its value", (name, value) => {
  const read = () => readModelSettings({ ...LOCAL, [name]: value });
  expect(read).toThrow(new RegExp(`^${name} must be `));
  expect(read).not.toThrow("sample-password");
});
