import { createHash, createPublicKey, verify } from "node:crypto";
import { beforeEach, describe, expect, test } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { withRuntime } from "@/test/database";
import { renewHead, sealerMemory } from "./end";
import { exportChain } from "./export";
import { COLUMNS, hashLink, ORIGIN } from "./hash";
import { signHead } from "./heads";
import { exportHead, readKeptHeads } from "./kept-heads";
import { signerOf } from "./keys";
import { readExtent, readLinks } from "./read";
import { seal } from "./seal";
import { storeHeads } from "./stored-heads";
import { verifyChain } from "./verify";
import { verifyFile } from "./verify-file";

withRuntime();

const run = (statements) => runtime().db.$client.unsafe(statements);
const publicKey = () => signerOf(runtime().secret).publicKey;
const faults = async (kept = []) => (await verifyChain(COMMAND_LINE, kept)).faults;
const restart = () => {
  sealerMemory().head = undefined;
};

async function write(rows) {
  await run(`insert into audit (action, actor_type, actor_name, data)
    select 'task.ended', 'system', E'sample "é😀\\n\\u2028', '{"n":' || n || '}' from generate_series(1, ${rows}) n`);
  await seal();
}

const slipIn = (id) =>
  run(`insert into audit (id, action, actor_type, actor_name, data) overriding system value
    values (${id}, 'review.approved', 'user', 'sample', '{}')`);

/** What a superuser can do without the secret. */
async function recomputeHashes() {
  let hash = ORIGIN;
  const values = [];
  for await (const links of readLinks(await readExtent()))
    for (const { position, row } of links) {
      hash = hashLink(hash, position, row);
      values.push(`(${position}, '${hash}')`);
    }
  await run(`update audit_seals set hash = decode(h, 'hex') from (values ${values}) as v (p, h) where position = p`);
  return hash;
}

async function exported() {
  let text = "";
  for await (const piece of await exportChain(COMMAND_LINE)) text += piece;
  return text.trimEnd().split("\n");
}

// Ids 1 to 10 and 12 to 31, at positions 1 to 30.
beforeEach(async () => {
  await run(`alter table audit disable trigger user; alter table audit_seals disable trigger user;
    truncate audit, audit_seals, audit_heads, sealer_progress restart identity`);
  runtime().state.clear();
  await write(10);
  await run("select nextval('audit_id_seq')");
  await write(20);
});

test("a long history verifies, with one head for each thousand rows", async () => {
  for (const rows of [970, 1, 1100]) await write(rows);
  expect(await verifyChain(COMMAND_LINE)).toMatchObject({ ok: true, rows: 2101, head: { position: 2101 }, faults: [] });
  expect((await run("select position::int from audit_heads order by 1")).map(({ position }) => position)).toEqual([
    1000, 2000, 2101,
  ]);
  expect(await verifyFile(await exported(), publicKey())).toMatchObject({ ok: true, rows: 2101 });

  await run("delete from audit_heads where block = 2");
  expect(await faults()).toMatchObject([{ kind: "unsigned", position: 1001 }]);
});

test("every column is hashed, but for what the followers read and for the text, whose digest is", async () => {
  const columns = await runtime().db.$client.arrays(`select column_name from information_schema.columns
    where table_name = 'audit' and is_generated = 'NEVER' order by ordinal_position`);
  expect(columns.flat()).toEqual([...COLUMNS, "standing", "text", "erasure"]);
});

test.each([
  "at = at + interval '1 millisecond'",
  "at = (at::text || ' BC')::timestamptz",
  "action = 'review.approved'",
  "actor_type = 'user'",
  "actor_id = ''",
  "actor_name = 'other'",
  "review_id = gen_random_uuid()",
  "agent = 'null'",
  "tool = 'other'",
  "data = data || ' '",
])("names the row after: set %s", async (change) => {
  await run(`update audit set ${change} where id = 7`);
  expect(await faults()).toMatchObject([{ kind: "altered", audit_id: 7, position: 7 }]);
});

test("names an altered row though its hash, the later ones and the head were made anew", async () => {
  await run("update audit set actor_name = 'other' where id = 7");
  const hash = await recomputeHashes();
  expect(await faults()).toMatchObject([{ kind: "altered", audit_id: 7 }]);
  expect((await verifyFile(await exported(), publicKey())).faults).toMatchObject([
    { kind: "altered", message: expect.stringContaining("from row 1 to row 31") },
  ]);

  const forged = signHead(signerOf("another secret"), { position: 30, hash, settled_id: 31 });
  await runtime().db.transaction((tx) => storeHeads(tx, [forged]));
  expect(await faults()).toMatchObject([{ kind: "altered", audit_id: 7 }, { kind: "unsigned" }]);
  expect((await verifyFile(await exported(), publicKey())).faults).toMatchObject([{ kind: "unsigned" }]);
  await expect(exportHead(COMMAND_LINE)).rejects.toMatchObject({ code: "conflict" });
});

test("names a removed row, with its seal, without it, and with the gap closed", async () => {
  await run("delete from audit where id = 7");
  expect(await faults()).toMatchObject([{ kind: "removed", audit_id: 7 }]);
  expect((await verifyFile(await exported(), publicKey())).faults).toMatchObject([{ kind: "removed", audit_id: 7 }]);

  const between = { kind: "removed", position: 7, message: expect.stringContaining("after row 6, before row 8") };
  await run("delete from audit_seals where position = 7");
  expect(await faults()).toMatchObject([between]);

  await run(`update audit_seals set position = -position where position > 7;
    update audit_seals set position = -position - 1 where position < 0`);
  await recomputeHashes();
  expect((await faults())[0]).toMatchObject(between);
});

test.each([11, 0, -5, 900])("names a row inserted with id %i, which the sealer cannot be made to seal", async (id) => {
  await slipIn(id);
  await run("delete from sealer_progress");
  restart();
  await write(1);
  expect(await verifyChain(COMMAND_LINE)).toMatchObject({ rows: 31, faults: [{ kind: "inserted", audit_id: id }] });
});

test("names a row inserted with a seal, and goes on naming it once the sealer has moved on", async () => {
  await slipIn(11);
  await run("insert into audit_seals select 31, 11, hash, mark from audit_seals where position = 30");
  await recomputeHashes();
  expect((await faults())[0]).toMatchObject({ kind: "inserted", audit_id: 11 });
  await write(1);
  expect((await faults())[0]).toMatchObject({ kind: "inserted", audit_id: 11 });
});

test("a later fault is reported beside an earlier one", async () => {
  await run("update audit set tool = 'other' where id in (3, 20)");
  await slipIn(11);
  expect((await faults()).map(({ audit_id }) => audit_id)).toEqual([3, 11, 20]);
});

describe("the sealer makes no damage good", () => {
  test.each([
    ["deleted heads", "delete from audit_heads", "restarted"],
    ["a cut under the head", "delete from audit where id > 25; delete from audit_seals where audit_id > 25", "removed"],
    [
      "a cut with its head",
      "delete from audit where id > 25; delete from audit_seals where audit_id > 25; delete from audit_heads",
      "restarted",
    ],
    ["an altered last row", "update audit set tool = 'other' where id = 31", "altered"],
  ])("%s", async (_, damage, kind) => {
    await run(damage);
    await recomputeHashes();
    expect(await faults()).not.toEqual([]);
    restart();
    await write(2);
    await write(2);
    expect(await faults()).toMatchObject([{ kind }]);
  });

  test("seals and heads that are wiped while it runs", async () => {
    await run("update audit set tool = 'other' where id = 7; truncate audit_seals, audit_heads, sealer_progress");
    await seal();
    expect((await faults())[0]).toMatchObject({ kind: "removed", position: 1 });
  });
});

test("a row may wait for the sealer, but not for long", async () => {
  const insert = (at) =>
    run(
      `insert into audit (at, action, actor_type, actor_name, data) values (${at}, 'task.ended', 'system', '', '{}')`,
    );
  await insert("now()");
  expect(await faults()).toEqual([]);
  await insert("now() - interval '2 minutes'");
  expect(await faults()).toMatchObject([{ kind: "unsealed", audit_id: 33 }]);
});

describe("a chain that is put back to an earlier head", () => {
  let kept;
  beforeEach(async () => {
    const earlier = await exportHead(COMMAND_LINE);
    await write(5);
    kept = [await exportHead(COMMAND_LINE)];
    expect(await faults([earlier, ...kept])).toEqual([]);
    await run("delete from audit where id > 31; delete from audit_seals where position > 30");
    await runtime().db.transaction((tx) => storeHeads(tx, [earlier]));
  });

  test("is found by a kept head, even once it has grown again", async () => {
    restart();
    expect(await faults()).toEqual([]);
    expect(await faults(kept)).toMatchObject([{ kind: "cut_off", position: 31 }]);
    expect((await verifyFile(await exported(), publicKey(), kept)).faults).toMatchObject([{ kind: "cut_off" }]);
    await write(9);
    expect(await faults(kept)).toMatchObject([{ kind: "rewritten", position: 35 }]);
  });

  test("is found by a sealer that was running", async () => {
    await write(1);
    expect(await faults()).toMatchObject([{ kind: "removed", position: 31 }]);
  });

  test("is accepted by that sealer after a restore", async () => {
    const { head } = sealerMemory();
    await runtime().db.transaction((tx) => renewHead(tx));
    sealerMemory().head = head;
    await write(1);
    expect(await faults()).toEqual([]);
  });
});

test("a kept head is read as people save it, and one that was changed is refused", async () => {
  const head = await exportHead(COMMAND_LINE);
  expect(readKeptHeads(`\ufeff${JSON.stringify(head, null, 2)}\r\n`)).toEqual([head]);
  expect(readKeptHeads(`${JSON.stringify(head)}\r\n\r\n${JSON.stringify({ data: head })}\n`)).toEqual([head, head]);
  expect(() => readKeptHeads("")).toThrow("not a kept head");
  await expect(faults([{ ...head, position: 99 }])).rejects.toThrow("was changed");
});

describe("an export", () => {
  const faultsOf = async (lines, key = publicKey()) => (await verifyFile(lines, key)).faults;

  test("shows each change to the file", async () => {
    const lines = await exported();
    expect(await faultsOf([`\ufeff${lines[0]}`, ...lines.slice(1).map((line) => `${line}\r`), ""])).toEqual([]);
    expect(await faultsOf(lines.with(7, lines[7].replace("sample", "other")))).toMatchObject([{ audit_id: 7 }]);
    expect(await faultsOf(lines.toSpliced(7, 1))).toMatchObject([{ kind: "removed", position: 7 }]);
    expect(await faultsOf(lines.toSpliced(7, 0, lines[7]))).toMatchObject([{ kind: "inserted", position: 7 }]);
    expect(await faultsOf(lines.slice(0, -3))).toMatchObject([{ kind: "cut_off", position: 28 }]);
    expect(await faultsOf(lines, signerOf("another secret").publicKey)).toMatchObject([{ kind: "unsigned" }]);
    await expect(faultsOf(lines.with(7, lines[7].replace('"tool"', '"ok":"","tool"')))).rejects.toThrow("Line 8");
    await expect(faultsOf(lines.slice(1))).rejects.toThrow("not a file that");
    await expect(faultsOf([lines[0].replace('"version":2', '"version":3')])).rejects.toThrow("version 3");
    expect(await faultsOf(lines.with(0, lines[0].replace('"version":2', '"version":1')))).toEqual([]);
  });

  test("verifies by its documented format alone", async () => {
    const [{ head }, ...links] = (await exported()).map((line) => JSON.parse(line));
    let hash = "0".repeat(64);
    for (const { position, row: r } of links) {
      const columns = [r.id, r.at, r.action, r.actor_type, r.actor_id, r.actor_name, r.review_id, r.agent, r.tool];
      const text = JSON.stringify([hash, `${position}`, ...columns, r.data]);
      hash = createHash("sha256").update(text).digest("hex");
    }
    const statement = `["holdshort audit head 1","30","${hash}","${head.settled_id}","${head.signed_at}"]`;
    const x = Buffer.from(publicKey(), "hex").toString("base64url");
    const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
    expect(verify(null, Buffer.from(statement), key, Buffer.from(head.signature, "hex"))).toBe(true);
  });
});
