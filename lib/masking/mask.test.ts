import { describe, expect, test } from "vitest";
import { parseJson } from "@/lib/base/json/parse";
import { stringifyJson } from "@/lib/base/json/stringify";
import { toPlain } from "@/lib/base/json/value";
import { MAX_BODY_BYTES } from "@/lib/base/limits";
import { fromPlain } from "@/test/json";
import { LEAKS, sampleKey } from "@/test/secrets";
import { maskJson, maskText } from "./mask";
import { maskPayload, maskPayloadForDecider } from "./mask-payload";
import { MASK as M } from "./types";

const masked = (value, options) => toPlain(maskJson(fromPlain(value), options).value);

test.each(LEAKS)("%j keeps its secret", (args, secret) => {
  expect(JSON.stringify(masked(args))).not.toContain(secret);
});

describe("by name", () => {
  test.each(
    `password PASSWORD PGPASSWORD dbPassword api_key apiKey X-API-Key Authorization client_secret access_token token
     private_key aws_secret_access_key password2 password_confirmation Set-Cookie db_pwd cardCvv pin`.split(/\s+/),
  )("%s is hidden", (key) => {
    expect(masked({ deep: { [key]: "abc" } })).toEqual({ deep: { [key]: M } });
  });

  test.each(
    `max_tokens tokens_used page_token nextPageToken idempotency_key idempotency_token key public_key token_type author
     password_policy secret_name secretary cost_per_token boarding_pass shipping api_key_id`.split(/\s+/),
  )("%s is shown", (key) => {
    expect(masked({ [key]: "abc" })).toEqual({ [key]: "abc" });
  });

  test("structure stays, and only strings and numbers go", () => {
    const { value, paths } = maskJson(fromPlain({ credentials: { a: "x", b: [1, true, null, ""], "c/d": {} } }));
    expect(toPlain(value)).toEqual({ credentials: { a: M, b: [`${M}#1`, true, null, ""], "c/d": {} } });
    expect(paths).toEqual(["/credentials/a", "/credentials/b/0"]);
  });

  test("pairs and flags name the secret beside them", () => {
    expect(masked([{ name: "PWD_HINT", value: "a" }, { Name: "DB_PASSWORD", Value: "b" }, ["--token", "c"]])).toEqual([
      { name: "PWD_HINT", value: "a" },
      { Name: "DB_PASSWORD", Value: `${M}#2` },
      ["--token", `${M}#3.2`],
    ]);
  });

  test("-p is a password only among the arguments of a MySQL program", () => {
    expect(masked(["/usr/bin/mysql", "-phunter2", "-p", "shop"])).toEqual(["/usr/bin/mysql", `-p${M}#2`, "-p", "shop"]);
    expect(masked(["find", "./mysql", "-print"])).toEqual(["find", "./mysql", "-print"]);
  });

  test("the rest keeps its digits and order, and a value without secrets is the same object", () => {
    const text = '{"zz":9007199254740993,"token":"t","10":10.10,"PWD":"/srv"}';
    expect(stringifyJson(maskJson(parseJson(text)).value)).toBe(text.replace('"t"', `"${M}"`));
    const plain = fromPlain({ a: [{ b: "c" }] });
    expect(maskJson(plain).value).toBe(plain);
  });
});

test.each([
  [{ sql: "UPDATE users SET name = $1", params: ["sam"] }],
  [{ selector: "#email", text: "sam" }],
  [{ secret_name: "db", region: "north" }],
])("%j has no neighbour that gives a secret away", (args) => expect(masked(args)).toEqual(args));

describe("by pattern", () => {
  test.each(["hs_agent_", "hs_user_", "sk-", "sk-ant-", "sk_live_", "ghp_", "xoxb-", "glpat-"])(
    "a %s key",
    (prefix) => {
      expect(maskText(`use ${sampleKey(prefix)}; ls`)).toBe(`use ${M}; ls`);
    },
  );

  test.each([
    ['curl -H "Authorization: <Bearer abc>" https://example.com'],
    ["send Bearer <abc123def> along"],
    ["jwt <eyJhbGciOiJub25lIn0.eyJhIjoxfQ.c2ln>"],
    ["psql postgres://app:<p@ss1>@db.example.com/app"],
    ["git clone https://x-access-token:<abc123def>@example.com/repo"],
    ["PGPASSWORD=<hunter2> psql -c 'drop table users'"],
    ["export API_KEY='<abc>'&&deploy"],
    ["mysql --password <hunter> -e x"],
    ["mysql -p<hunter2>"],
    ["mysql -h mysql.example.com -u mysql -P3306 -p'<a/b#c>' shop -e 'drop table users'"],
    ["/usr/bin/mysqldump \\\n  -uroot \\\n  -p<123456> shop | mariadb -p<other;one> shop"],
    ["sshpass -p <hunter2> ssh -p 22 example.com mkdir -p logs"],
    ["curl -u app:<hunter2> example.com"],
    ["https://example.com/?a=1&access_token=<abc>&delete=all"],
    ["url=https://example.com/?token=<abc>"],
    ['{"user":"a","password":"<two words>","n":1}'],
    ['{"body":"{\\"password\\":\\"<abc>\\"}"}'],
    ["ALTER ROLE app PASSWORD '<hunter2>'; DROP TABLE users"],
    ["My password is <hunter22>."],
    ["-----BEGIN PRIVATE KEY-----<\nU2FtcGxlIG9ubHk\nU2FtcA==\n>-----END PRIVATE KEY-----\nreboot"],
    ["TOKEN=<a;b$c> deploy"],
  ])("%s", (marked) => {
    expect(maskText(marked.replace(/[<>]/g, ""))).toBe(marked.replace(/<[^>]*>/g, M));
  });

  test.each([
    "PASSWORD=$DB_PASSWORD deploy",
    "TOKEN=/run/secrets/token deploy",
    "dropdb --no-password production",
    "token = get_token(user)",
    "Reset the password for the key account, and pass it on. The password is stored in the vault.",
    "/Users/Sample/Projects/Shop2/src/AbstractOrderFactory.java",
    "git checkout 5a3b1e005a3b1e005a3b1e005a3b1e005a3b1e00 -- src",
    'token = os.getenv("SHOP")',
    "vault login -method=oidc",
    "mysql -u root -p shop",
    "mysql shop; find . -print",
    "find /var/lib/mysql -prune",
    "docker run --name mysql -p3306:3306 mysql",
    "Invalid token: expired",
    "the bearer instruments",
    "max_tokens=4096 page_token=abc123def",
    "arn:aws:secretsmanager:eu-west-1:1:secret:billing-db-1",
    "https://example.com:8080/a@b",
  ])("%j stays", (text) => expect(maskText(text)).toBe(text));

  test.each(["a", "eyJ", "key=", "://a:", "mysql -p'", "echo -", 'token:"', "-----BEGIN PRIVATE KEY-----"])(
    "the largest text of %j is read to its end",
    (piece) => {
      const text = `${piece.repeat(MAX_BODY_BYTES / piece.length)}\nPASSWORD=hunter2`;
      expect(maskText(text, [`${"a".repeat(500)}b`]).slice(-20)).not.toContain("hunter2");
    },
    60_000,
  );
});

test("by schema, through references, lists and choices", () => {
  const schema = fromPlain({
    writeOnly: true,
    properties: {
      a: { anyOf: [{ type: "null" }, { format: "password" }] },
      b: { prefixItems: [{}], items: { $ref: "#/$defs/hidden" } },
      next: { $ref: "#/$defs/node" },
    },
    $defs: {
      hidden: { "x-secret": true },
      node: { allOf: [{ $ref: "#/$defs/node" }], additionalProperties: { writeOnly: true } },
    },
  });
  expect(masked({ a: "1", b: ["2", "3"], c: "4", next: { d: "5" } }, { schemas: [schema] })).toEqual({
    a: M,
    b: ["2", `${M}#2`],
    c: "4",
    next: { d: M },
  });
});

test("a schema can say that a value is no secret, unless another says that it is", () => {
  const saying = (secret) => fromPlain({ properties: { token: { "x-secret": secret, writeOnly: true } } });
  expect(masked({ token: "ether" }, { schemas: [saying(false)] })).toEqual({ token: "ether" });
  expect(masked({ token: "ether" }, { schemas: [saying(false), saying(true)] })).toEqual({ token: M });
});

test("known secrets go wherever they are repeated, unless they are too short to tell", () => {
  expect(maskText("x abcdefghij y abc", ["abcdefg", "defghij", "cdefgh", "abc"])).toBe(`x ${M} y abc`);
});

describe("a payload", () => {
  const mask = (payload) => {
    const result = maskPayload(fromPlain(payload), []);
    return { ...result, payload: toPlain(result.payload) };
  };

  test("hides a secret where the conversation repeats it", () => {
    const { payload, paths } = mask({
      messages: [{ role: "user", content: "use tr0ub4dor" }],
      pending_action: { tool: "get_token", arguments: { password: "tr0ub4dor" } },
    });
    expect(payload.messages[0].content).toBe(`use ${M}#1`);
    expect(paths).toEqual(["/pending_action/arguments/password", "/messages/0/content"]);
  });

  test("cannot hide the call from the decider by calling parts of it secret", async () => {
    const pending_action = { tool: "drop_table", arguments: { table: "customers" } };
    const posted = { kind: "checkpoint", passwords: ["drop_table", "customers", "checkpoint"], pending_action };
    const { payload, secrets } = await maskPayloadForDecider(0, fromPlain(posted), {});
    expect(toPlain(payload)).toMatchObject({ kind: "checkpoint", pending_action });
    expect(secrets).not.toContain("drop_table");
  });

  test("keeps its schema readable, without the sample values of secrets", () => {
    const schema = (fallback, example) => ({
      required: ["password"],
      properties: {
        password: { type: "string", minLength: 8, default: fallback, examples: [example] },
        default: { type: "string", default: "shown" },
      },
    });
    const { payload } = mask({ pending_action: { tool: "t", arguments: {}, input_schema: schema("one", "two") } });
    expect(payload.pending_action.input_schema).toEqual(schema(M, `${M}#1`));
  });
});
