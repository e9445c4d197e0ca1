import fc from "fast-check";

const awkward = ["\0", "\ud83d", "\udc00", "\uffff", "\uffff0041", "\u202e", "😀", "שלום", '"', "\\", "\n", "%", "~/"];

/** Any JavaScript string, with a bias toward those that break storage. */
export const anyString = fc
  .array(fc.oneof(fc.constantFrom(...awkward), fc.string({ maxLength: 4 })), { maxLength: 4 })
  .map((parts) => parts.join(""));

const number = fc.oneof(
  fc.constantFrom("9007199254740993", "10.10", "-0", "1E+2", "1e400", "0.1000000000000000055511", "0"),
  fc.bigInt().map(String),
);
const key = fc.oneof(anyString, fc.constantFrom("10", "2", "__proto__", "constructor", "camelCase", "digits", "name"));

const texts = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(number, anyString.map(JSON.stringify), fc.constantFrom("true", "false", "null")),
    tie("object"),
    fc.array(tie("value"), { maxLength: 3 }).map((items) => `[${items}]`),
  ),
  object: fc
    .uniqueArray(fc.tuple(key, tie("value")), { maxLength: 4, selector: ([name]) => name })
    .map((members) => `{${members.map(([name, value]) => `${JSON.stringify(name)}:${value}`)}}`),
}));

/** Compact JSON text that `JSON.parse` would often damage. */
export const jsonText = texts.value;
export const jsonObjectText = texts.object;
