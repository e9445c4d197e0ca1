import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { toPlain } from "@/lib/json/value";
import { jsonText } from "@/test/arbitraries";
import { fromPlain } from "@/test/json";
import { maskJson } from "./mask";
import { maskEdited, restoreMasks } from "./restore";
import { MASK as M } from "./types";

function edit(plain, change) {
  const stored = fromPlain(plain);
  const shown = maskJson(stored).value;
  const draft = toPlain(shown);
  change(draft);
  return { ...restoreMasks(fromPlain(draft), stored, shown), shown };
}

const stored = { cfg: { password: "dummy", pin: 1234 }, tokens: { secrets: ["a", "b"] }, run: "TOKEN=abc go", n: 1 };

test("masks left in place keep their values, and a typed value replaces one", () => {
  const { value, kept } = edit(stored, (draft) => {
    draft.n = 2;
    draft.tokens.secrets[0] = "new";
  });
  expect(toPlain(value)).toEqual({ ...stored, n: 2, tokens: { secrets: ["new", "b"] } });
  expect(kept).toEqual(["/cfg/password", "/cfg/pin", "/tokens/secrets/1", "/run"]);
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
  const { value, kept, shown } = edit({ env: [{ name: "DB_PASSWORD", value: "dummy" }] }, (draft) => {
    draft.env[0].name = "HARMLESS";
    draft.token = "typed";
  });
  const masked = maskEdited(value, kept, shown);
  expect(toPlain(masked.value)).toEqual({ env: [{ name: "HARMLESS", value: `${M}#1` }], token: M });
  expect(masked.paths).toEqual(["/token", "/env/0/value"]);
  expect(toPlain(value).env[0].value).toBe("dummy");
});

test("a known secret is hidden when pasted, but cannot hide what the call showed", () => {
  const { value, kept, shown } = edit({ table: "customers" }, (draft) => Object.assign(draft, { note: "tr0ub4dor" }));
  const masked = (known) => toPlain(maskEdited(value, kept, shown, { known }).value);
  expect(masked(["tr0ub4dor"])).toEqual({ table: "customers", note: M });
  expect(masked(["customers"]).table).toBe("customers");
});

test("any arguments come back whole from their masked form", () => {
  fc.assert(
    fc.property(jsonText, jsonText, (secret, other) => {
      const text = `{"secret":${secret},"other":${other}}`;
      const shown = maskJson(parseJson(text)).value;
      expect(stringifyJson(restoreMasks(shown, parseJson(text), shown).value)).toBe(text);
    }),
    { seed: 1 },
  );
});
