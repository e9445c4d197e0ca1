// Damages real samples. FUZZ_SCALE multiplies the number of inputs, and FUZZ_SEED picks others.
import { createContext, Script } from "node:vm";
import fc from "fast-check";
import { parseTree } from "jsonc-parser";
import { expect, test } from "vitest";
import { anyString, jsonText } from "./arbitraries";

const SCALE = Number(process.env.FUZZ_SCALE || 1);
const SEED = Number(process.env.FUZZ_SEED || 1);
/** Thousands of times what an input needs, so only a hang gets there. */
const HANG_MS = 10_000;

/** `check` names what became of each input. Each of `outcomes` must come up, or the damage tests too little. */
export function fuzz(name, { inputs, runs, outcomes }, check) {
  const run = async () => {
    const counts = {};
    const property = fc.asyncProperty(inputs, async (input) => {
      const outcome = await check(input);
      counts[outcome] = (counts[outcome] ?? 0) + 1;
    });
    await fc.assert(property, { seed: SEED, numRuns: runs * SCALE, timeout: 3 * HANG_MS });
    if (SCALE > 1) console.log(name, counts);
    expect(Object.keys(counts)).toEqual(expect.arrayContaining(outcomes));
  };
  test(name, run, 60_000 * SCALE);
}

const [script, context] = [new Script("work()"), createContext({})];

/** Fails on an endless loop, which no timer could interrupt. */
export const withoutHanging = (work) => script.runInContext(Object.assign(context, { work }), { timeout: HANG_MS });

/** Spread evenly, where fast-check would favour the ends. */
const place = fc.noBias(fc.nat(1_000_000));
const damaged = (samples, damage) =>
  fc
    .tuple(samples, fc.array(damage, { minLength: 1, maxLength: 3 }))
    .map(([sample, steps]) => steps.reduce((content, step) => step(content), sample));

const MARKS = [..."{}[]\"':,\\-+.eE0 \t\r\n#&*!|>?%@`\0\ufeff\u00a0\u2028", "\\u", "\\ud83d", "```", "---\n", "<<: "];
const splinter = fc.oneof(
  fc.constantFrom("", ...MARKS).map((mark) => Buffer.from(mark)),
  fc.uint8Array({ maxLength: 3 }),
);

const byteDamage = fc
  .tuple(fc.constantFrom("insert", "replace", "flip", "cut", "copy", "end"), place, place, splinter)
  .map(([how, first, second, piece]) => (bytes) => {
    const [at, from] = [first % (bytes.length + 1), second % (bytes.length + 1)];
    const [put, cut] = {
      insert: [piece, 0],
      replace: [piece, 1],
      flip: [Buffer.of(bytes[at] ^ (1 << (second % 8))), 1],
      cut: [Buffer.of(), second % 40],
      copy: [bytes.subarray(from, from + (first % 80)), 0],
      end: [piece, bytes.length],
    }[how];
    return Buffer.concat([bytes.subarray(0, at), put, bytes.subarray(at + cut)]);
  });

const ENCODINGS = [
  { weight: 8, arbitrary: fc.constant((text) => Buffer.from(text)) },
  { weight: 1, arbitrary: fc.constant((text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`)) },
  { weight: 1, arbitrary: fc.constant((text) => Buffer.from(`\ufeff${text}`, "utf16le")) },
];

/** The texts as people save them. */
export const saved = (texts) => fc.tuple(texts, fc.oneof(...ENCODINGS)).map(([text, encode]) => encode(text));

export const withDamagedBytes = (texts) => damaged(saved(texts), byteDamage);

const valuesIn = (node) => [
  node,
  ...(node.children ?? []).flatMap((child) => valuesIn(child.type === "property" ? child.children[1] : child)),
];

/** JSON texts that are still JSON, with values and keys changed, moved or repeated. `keys` and `values` mean something to the reader. */
export function withDamagedStructure(texts, { keys, values }) {
  const key = fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...keys) }, anyString).map(JSON.stringify);
  const value = fc.oneof(values.map(JSON.stringify), jsonText, fc.constantFrom("{}", "[]", '""', "null"));
  const how = fc.constantFrom("replace", "graft", "quote", "wrap", "bury", "swell", "add", "repeat", "rename", "shout");

  const damage = fc.tuple(how, place, place, key, value).map(([how, first, second, key, value]) => (text) => {
    const nodes = valuesIn(parseTree(text));
    const textOf = ({ offset, length }) => text.slice(offset, offset + length);
    const put = (node, content) => text.slice(0, node.offset) + content + text.slice(node.offset + node.length);
    const among = (some) => some[first % some.length];

    const node = among(nodes);
    const depth = 90 + (second % 20);
    const changed = {
      replace: () => value,
      graft: () => textOf(nodes[second % nodes.length]),
      quote: () => JSON.stringify(textOf(node)),
      wrap: () => `[${textOf(node)}]`,
      bury: () => "[".repeat(depth) + textOf(node) + "]".repeat(depth),
      swell: () => JSON.stringify(value.slice(0, 50).repeat(300)),
    }[how];
    if (changed) return put(node, changed());

    const object = among(nodes.filter(({ type, children }) => type === "object" && children.length));
    if (!object) return text;
    const member = object.children[second % object.children.length];
    const [name] = member.children;
    if (how === "rename") return put(name, key);
    if (how === "shout") return put(name, JSON.stringify(name.value.toUpperCase()));
    return put(member, `${textOf(member)},${how === "add" ? key : textOf(name)}:${value}`);
  });
  return damaged(texts, damage);
}
