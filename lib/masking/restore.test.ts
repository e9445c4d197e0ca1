import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "@/lib/base/json/parse";
import { stringifyJson } from "@/lib/base/json/stringify";
import { toPlain } from "@/lib/base/json/value";
import { jsonText } from "@/test/arbitraries";
import { fromPlain } from "@/test/json";
import { maskJson } from "./mask";
import { keepMasks, restoreMasks } from "./restore";
import { MASK as M } from "./types";

function edit(plain, change) {
  const stored = fromPlain(plain);
  const shown = maskJson(stored).value;
  const draft = toPlain(shown);
  change(draft);
  return { value: restoreMasks(fromPlain(draft), stored, [shown]), earlier: { whole: stored, masked: shown } };
}

const stored = { cfg: { password: "dummy", pin: 1234 }, tokens: { secrets: ["a", "b"] }, run: "TOKEN=abc go", n: 1 };

test("masks left in place keep their values, and a typed value replaces one", () => {
  const { value } = edit(stored, (draft) => {
    draft.n = 2;
    draft.tokens.secrets[0] = "new";
  });
  expect(toPlain(value)).toEqual({ ...stored, n: 2, tokens: { secrets: ["new", "b"] } });
});

test.each([
  ["copied", "/note", (draft) => Object.assign(draft, { note: M })],
  ["moved up a list", "/tokens/secrets/0", (draft) => draft.tokens.secrets.shift()],
  ["in a changed string", "/run", (draft) => Object.assign(draft, { run: `${draft.run} --force` })],
  ["half deleted", "/cfg/password", (draft) => Object.assign(draft.cfg, { password: M.slice(1) })],
  ["used as a name", `/${M}`, (draft) => Object.assign(draft, { [M]: 1 })],
])("a mask %s is refused", (_, pointer, change) => {
  expect(() => edit(stored, change)).toThrow(
    expect.objectContaining({ code: "invalid_arguments", details: { errors: [expect.objectContaining({ pointer })] } }),
  );
});

test("renaming a sibling does not uncover a secret, and a new secret is hidden", () => {
  const { value, earlier } = edit({ env: [{ name: "DB_PASSWORD", value: "dummy" }] }, (draft) => {
    draft.env[0].name = "HARMLESS";
    draft.token = "typed";
  });
  const masked = keepMasks(value, maskJson(value), earlier);
  expect(toPlain(masked.value)).toEqual({ env: [{ name: "HARMLESS", value: `${M}#1` }], token: M });
  expect(masked.paths).toEqual(["/token", "/env/0/value"]);
  expect(toPlain(value).env[0].value).toBe("dummy");
});

test("any arguments come back whole from their masked form", () => {
  fc.assert(
    fc.property(jsonText, jsonText, (secret, other) => {
      const text = `{"secret":${secret},"other":${other}}`;
      const shown = maskJson(parseJson(text)).value;
      expect(stringifyJson(restoreMasks(shown, parseJson(text), [shown]))).toBe(text);
    }),
    { seed: 1 },
  );
});
