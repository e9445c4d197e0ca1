import { createHash, generateKeyPairSync } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { toPlain } from "@/lib/base/json/value";
import { MAX_BODY_BYTES } from "@/lib/base/limits";
import { fromPlain } from "@/test/json";
import { DECISIVE, KEY_BODY, keyBlock, sampleKey } from "@/test/secrets";
import { maskForDecider } from "./mask";
import { MASK as M } from "./types";

const seen = (value, schema?) =>
  toPlain(maskForDecider(fromPlain(value), schema && { posted: [fromPlain(schema)] }).value);

test.each(DECISIVE)("%j is shown", (args, schema) => expect(seen(args, schema)).toEqual(args));

test.each([
  ["password", "dummy"],
  ["dbPassword", "Zq9x$k&7;!"],
  ["passphrase", "correct horse battery staple"],
  ["password", "hunter2"],
  ["pass", "hunter2"],
  ["pwd", "Zq9x$k"],
  ["db_pass", "swordfish"],
  ["mnemonic", "sample ".repeat(12).trim()],
  ["secret", "s3cr3t-sample"],
  ["api_keys", "5a3b1e005a3b1e00"],
  ["pin", 4921],
  ["api_key", "keep-this-in"],
  ["aws_secret_access_key", `/${"sAmPlE0".repeat(6).slice(0, 39)}`],
  ["STRIPE_KEY", "5a3b1e005a3b1e00"],
  ["token", "5a3b1e00-5a3b-1e00-5a3b-1e005a3b1e00"],
  ["Authorization", "Bearer abc"],
  ["anything", sampleKey("ghp_")],
])("the whole value of %s is hidden", (name, value) => {
  expect(seen({ auth: { [name]: value } })).toEqual({ auth: { [name]: M } });
});

test("a password is hidden by the name beside it, by a schema, and where it is confirmed", () => {
  const args = (a, b, c, d) => ({
    env: [{ name: "DB_PASSWORD", value: a }],
    argv: ["--token", b],
    unlock_code: c,
    confirm: d,
    password: d,
    table: "customers",
  });
  const schema = { properties: { unlock_code: { writeOnly: true } } };
  expect(seen(args("dummy", "5a3b1e00", "sesame", "customers"), schema)).toEqual(args(`${M}#1`, `${M}#2`, M, M));
});

test.each([
  [`export KEY=<${sampleKey("sk_live_")}>; deploy`],
  ['curl -H "Authorization: Bearer <abc123def>" example.com'],
  ["jwt <eyJhbGciOiJub25lIn0.eyJhIjoxfQ.c2ln>"],
  ["psql postgres://app:<p@ss1>@db.example.com/app"],
  ["postgres://app:<Zq9x$k>@db.example.com/app"],
  [`DELETE FROM users <${sampleKey("hs_user_")}>-- WHERE id = 7`],
  [keyBlock(`<${KEY_BODY}>`)],
  [keyBlock(`<${KEY_BODY}>`).replaceAll("\n", "\\n")],
  [keyBlock(`<${KEY_BODY.slice(0, 64)}>\nSHUTDOWN`)],
])("in text, only the known format is hidden: %j", (text) => {
  expect(seen(text.replace(/[<>]/g, ""))).toBe(text.replace(/<[^>]*>/g, M));
});

test("a cookie keeps its names and its settings", () => {
  expect(seen({ cookie: "sid=5a3b1e00; admin=true" })).toEqual({ cookie: `sid=${M}; admin=true` });
});

test("a key that a library made is hidden", () => {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  for (const options of [{ type: "pkcs8" }, { type: "sec1", cipher: "aes-128-cbc", passphrase: "sample" }]) {
    const pem = privateKey.export({ format: "pem", ...options });
    expect(seen({ private_key: pem }).private_key).not.toMatch(/[\w+/]{40}/);
  }
});

test.each([
  ["code", "492100"],
  ["anything", "Zq9x7Lm2"],
  ["recoveryPhrase", "open sesame"],
])("a posted mark hides %s: %s", (name, value) => {
  expect(seen({ [name]: value }, { properties: { [name]: { writeOnly: true } } })).toEqual({ [name]: M });
});

test("a key is hidden whatever its random bytes are", () => {
  const bytes = (seed) => createHash("shake256", { outputLength: 1190 }).update(`${seed}`).digest("base64");
  for (let seed = 0; seed < 300; seed++)
    expect(seen(keyBlock(bytes(seed).replace(/.{64}/g, "$&\n")))).not.toMatch(/[\w+/]{64}/);
});

// What a call does is modelled by its words and its syntax: whatever is wrapped around them, all stay in view.
const EFFECTS = ["DROP TABLE users", ";reboot", " && rm -rf /srv", "$(reboot)", "' OR '1'='1", "-- ", "\nshutdown now"];
const DISGUISES = [
  ..."\"' \n=:@",
  ...["PASSWORD=", "password '", '"token":"', "Bearer ", "x://u:", "--password ", "mysql -p", "Cookie: ", "abc123def"],
  ...[
    sampleKey("sk-"),
    sampleKey("hs_user_"),
    "-----BEGIN PRIVATE KEY-----\n",
    "\n-----END PRIVATE KEY-----",
    KEY_BODY,
  ],
];
const disguise = fc.array(fc.constantFrom(...DISGUISES), { maxLength: 5 }).map((parts) => parts.join(""));
const name = fc.constantFrom("password", "api_key", "token", "auth", "cookie", "STRIPE_KEY", "pin", "sql", "x");
const mark = fc.constantFrom({}, { "x-secret": true }, { writeOnly: true }, { format: "password" });

test("no name, mark or disguise hides a statement, a second command or a comment", () => {
  fc.assert(
    fc.property(name, mark, disguise, fc.constantFrom(...EFFECTS), disguise, (key, schema, before, effect, after) => {
      const args = { [key]: `${before}${/^\w/.test(effect) ? " " : ""}${effect} ${after}` };
      expect(seen(args, { properties: { [key]: schema } })[key]).toContain(effect);
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test("two calls that act on different things never look the same", () => {
  const subject = fc.constantFrom("amount", "payee", "to", "table", "command", "path", "account_id");
  const value = fc.oneof(fc.integer(), fc.stringMatching(/^[a-z0-9_/ .-]{1,30}$/));
  fc.assert(
    fc.property(name, mark, subject, value, (key, schema, field, target) => {
      const args = { [key]: { [field]: target }, [field]: target, new_password: target };
      const properties = { [field]: schema };
      const shown = seen(args, { properties: { ...properties, [key]: { ...schema, properties } } });
      expect([shown[key][field], shown[field]]).toEqual([target, target]);
    }),
    { seed: 2, numRuns: 2000 },
  );
});

test.each(["eyJ", "sk-", "://a:", "Bearer ", "-----BEGIN PRIVATE KEY-----\nA"])(
  "the largest text of %j is read to its end",
  (piece) => {
    const text = `${piece.repeat(MAX_BODY_BYTES / piece.length)};${sampleKey("ghp_")}`;
    expect(seen(text).slice(-9)).toBe(`;${M}`);
  },
  60_000,
);
