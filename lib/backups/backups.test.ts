import { createHash, randomBytes } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { gunzipSync, gzipSync } from "node:zlib";
import { Decrypter, Encrypter } from "age-encryption";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { applyWithin, migrate, readMigrations } from "@/db/migrate";
import { openSql } from "@/db/sql";
import { seal } from "@/lib/audit/chain/seal";
import { verifyChain } from "@/lib/audit/chain/verify";
import { claimDatabase } from "@/lib/base/keyring/claim-database";
import { closeRuntime, openRuntime, runtime } from "@/lib/base/runtime";
import { COMMAND_LINE, SYSTEM } from "@/lib/base/system-actors";
import { authenticate } from "@/lib/credentials/authenticate";
import { applyPolicy } from "@/lib/policy/apply";
import { readCalls } from "@/lib/reviews/bulk/read-calls";
import { shownOnlyOnPage } from "@/lib/reviews/core/page-only";
import { loadReview } from "@/lib/reviews/store/read-review";
import { clientFor } from "@/test/api";
import { fillInstall, SAMPLE_SECRET } from "@/test/backups/sample-install";
import { call, ok, refusal } from "@/test/client";
import { createBackup } from "./create";
import { checkBackup, openBackup } from "./read";
import { restoreBackup } from "./restore";

const migrations = readMigrations("db/migrations");
const folder = mkdtempSync(join(tmpdir(), "holdshort-test-"));
const file = join(folder, "sample.backup");
const encrypted = join(folder, "encrypted.backup");
const owner = `owner_${randomBytes(6).toString("hex")}`;
const superuser = openSql(process.env.TEST_DATABASE_URL);
let [sql, sample, agent, manager, before] = [];

const backUp = (to, options) => createBackup(COMMAND_LINE, to, { migrations, ...options });
const restore = async (from, options) =>
  restoreBackup(COMMAND_LINE, await checkBackup(from, SAMPLE_SECRET), { migrations, replace: true, ...options });

/** Every row of every table, the waiting jobs, and the shape of the schema. */
async function everything() {
  const all = {};
  for (const { tablename } of await sql`select tablename from pg_tables where schemaname = 'public'`)
    all[tablename] = (await sql.arrays(`select t::text from ${tablename} t order by 1`)).flat();
  all.jobs = [
    ...(await sql.arrays(
      `select task_identifier, queue_name, run_at, key, priority from graphile_worker.jobs order by id`,
    )),
  ];
  all.shape = (
    await sql.arrays(`
      select indexdef from pg_indexes where schemaname = 'public'
      union all select conname || pg_get_constraintdef(oid) from pg_constraint where connamespace = 'public'::regnamespace
      union all select tgname || tgenabled::text from pg_trigger where not tgisinternal order by 1`)
  ).flat();
  return all;
}

function written(bytes) {
  const other = join(folder, "other.backup");
  writeFileSync(other, bytes);
  return other;
}

const summed = (text) => gzipSync(`${text}{"checksum":"sha256:${createHash("sha256").update(text).digest("hex")}"}\n`);
const textOf = () => gunzipSync(readFileSync(file)).toString();
function holdsSampleText(bytes) {
  try {
    return gunzipSync(bytes).toString() === textOf();
  } catch {
    return false;
  }
}
/** The sample backup with another text, and a checksum that fits it. */
const rewritten = (...change) =>
  summed(
    textOf()
      .replace(/{"checksum".*\n$/, "")
      .replace(...change),
  );

// All of it runs as an ordinary owner of the database, as on a managed server.
beforeAll(async () => {
  await superuser.unsafe(`create role ${owner} login password '${owner}'`);
  await superuser.unsafe(`create database ${owner} owner ${owner}`);
  await superuser.unsafe(`alter database ${owner} set timezone = 'Asia/Kathmandu'`);
  const url = Object.assign(new URL(process.env.TEST_DATABASE_URL), {
    username: owner,
    password: owner,
    pathname: owner,
  });
  await migrate(url.href, "db/migrations");
  const options = { secret: SAMPLE_SECRET, publicUrl: "http://127.0.0.1:3000", rateLimit: 100_000 };
  sql = openRuntime({ ...options, databaseUrl: url.href, logTo: { write() {} } }).db.$client;
  await claimDatabase();
  sample = await fillInstall();
  [agent, manager] = [clientFor(sample.key), clientFor(sample.token)];
  await seal();
  before = await everything();
  await backUp(file, { encrypt: false });
});
afterAll(async () => {
  await closeRuntime();
  await superuser.unsafe(`drop database if exists ${owner} with (force)`);
  await superuser.unsafe(`drop role ${owner}`);
  await superuser.end();
  rmSync(folder, { recursive: true });
});

describe("a backup", () => {
  test("is private and audited, and holds every table but not the secret", async () => {
    expect([readdirSync(folder), statSync(file).mode & 0o777]).toEqual([["sample.backup"], 0o600]);
    const [row] = ok(await manager.get("/audit?action=backup.created")).items;
    expect(textOf()).toContain(`{"checksum":"${row.data.checksum}"}`);
    const sections = [...textOf().matchAll(/^{"table":"(\w+)"/gm)].map(([, table]) => table);
    expect([...sections, "jobs", "shape"].sort()).toEqual(Object.keys(before).sort());
    expect(textOf()).not.toContain(SAMPLE_SECRET);
  });

  test("that fails leaves the last one as it was, and never takes another file's place", async () => {
    const last = readFileSync(file);
    await expect(backUp(file, { signal: AbortSignal.abort() })).rejects.toThrow("aborted");
    expect([readdirSync(folder), readFileSync(file).equals(last)]).toEqual([["sample.backup"], true]);
    await expect(backUp(written("my notes"))).rejects.toThrow("exists and is not a backup");
    await expect(backUp(folder)).rejects.toThrow("exists and is not a backup");
    await expect(backUp(join(folder, "no/such"))).rejects.toThrow("ENOENT");
  });

  test("is read alike wherever its chunks end", async () => {
    const start = textOf().split("\n", 2).join("\n");
    const lead = `${start}\n{"table":"a","columns":[]}\n`;
    for (let short = 0; short < 40; short++) {
      const rows = `${"x".repeat(256 * 1024 - lead.length - short)}\\\\.\n`;
      const read = {};
      const backup = await checkBackup(written(summed(`${lead}${rows}\\.\n{"table":"b","columns":[]}\n\\.\n`)));
      await backup.read(async ({ table }, pieces) => {
        read[table] = "";
        for await (const piece of pieces) read[table] += piece;
      });
      expect([read.a === rows, read.b]).toEqual([true, ""]);
    }
  });
});

describe("by default, a backup", () => {
  beforeAll(() => backUp(encrypted));
  const piped = (bytes) =>
    openBackup("The pipe", Readable.from([bytes.subarray(0, 3), bytes.subarray(3)]), SAMPLE_SECRET);

  test("is an age file that the install's secret opens, and no other", async () => {
    const decrypter = new Decrypter();
    decrypter.addPassphrase(SAMPLE_SECRET);
    expect(gunzipSync(await decrypter.decrypt(readFileSync(encrypted))).toString()).toContain("9007199254740993");
    expect(await checkBackup(encrypted, SAMPLE_SECRET)).toMatchObject({ made_at: expect.any(String) });
    for (const secret of ["another secret", undefined])
      await expect(checkBackup(encrypted, secret)).rejects.toThrow("another secret");
  });

  test("takes the place of an earlier one, and not of someone else's age file", async () => {
    await backUp(encrypted);
    const encrypter = new Encrypter();
    encrypter.setPassphrase("another secret");
    encrypter.setScryptWorkFactor(2);
    await expect(backUp(written(await encrypter.encrypt("my notes")))).rejects.toThrow("exists and is not a backup");
  });

  test("is refused if it is cut off or has a wrong bit, and from a pipe then changes nothing", async () => {
    const whole = readFileSync(encrypted);
    const held = await everything();
    for (const bytes of [
      whole.subarray(0, -1),
      whole.subarray(0, 40),
      whole.map((byte, at) => (at === 900 ? byte ^ 1 : byte)),
    ])
      await expect(checkBackup(written(bytes), SAMPLE_SECRET)).rejects.toThrow("is damaged or cut off");
    const damaged = await piped(gzipSync(textOf().replace("9007199254740993", "9007199254740992")));
    await expect(restoreBackup(COMMAND_LINE, damaged, { migrations, replace: true })).rejects.toThrow("is damaged");
    expect(await everything()).toEqual(held);
  });

  test("to a stream that breaks is a failure, and is not audited as made", async () => {
    const held = await everything();
    const broken = new Writable({ write: (_piece, _encoding, done) => done(new Error("No room")) }).on(
      "error",
      () => {},
    );
    await expect(backUp(broken)).rejects.toThrow("No room");
    expect(await everything()).toEqual(held);
  });
});

describe("a restore changes nothing if", () => {
  test("the file is cut off or has a wrong bit, anywhere", async () => {
    const whole = readFileSync(file);
    // The first ten bytes are gzip's header, part of which means nothing. So may the last bits of its data.
    const place = fc.integer({ min: 10, max: whole.length - 10 });
    const refused = fc.asyncProperty(place, async (at) => {
      await expect(checkBackup(written(whole.subarray(0, at)))).rejects.toThrow("is cut off");
      const flipped = whole.map((byte, index) => (index === at ? byte ^ 1 : byte));
      // About one flip in thousands only makes gzip copy the same text from elsewhere, which is no damage.
      fc.pre(!holdsSampleText(flipped));
      await expect(checkBackup(written(flipped))).rejects.toThrow(/is (damaged|cut off)/);
    });
    await fc.assert(refused, { seed: 7, numRuns: 20 });
  });

  test("the file is foreign, altered, newer or does not load, or the install holds data", async () => {
    const held = await everything();
    for (const [bytes, why] of [
      ["-- PostgreSQL database dump\n", "is not a Holdshort backup"],
      [gzipSync("some other archive\n"), "is not a Holdshort backup"],
      [readFileSync(file).subarray(0, -1), "is cut off"],
      [gzipSync(textOf().replace("9007199254740993", "9007199254740992")), "is damaged"],
      [gzipSync(`${textOf()}more`), "is damaged"],
      [rewritten("holdshort-backup 1", "holdshort-backup 2"), "newer version"],
      [rewritten('"migration":', '"migration":9'), "newer version"],
      [rewritten(/"migration":\d+/, '"migration":1'), "migrations this one does not have"],
      [rewritten('"table":"users"', '"table":"pg_authid"'), "does not have in that form"],
      [rewritten(/("table":"users".*\n)/, "$1not a row\n"), "invalid input syntax"],
      [rewritten(/("table":"agents".*\n).*\n/, "$1"), "violates foreign key"],
    ])
      await expect(restore(written(bytes))).rejects.toThrow(why);
    await expect(restore(join(folder, "none"))).rejects.toThrow("cannot be read: ENOENT");
    await expect(restore(file, { replace: false })).rejects.toThrow("--replace");
    await expect(restore(file, { signal: AbortSignal.abort() })).rejects.toThrow("aborted");
    expect(await everything()).toEqual(held);
  });
});

describe("a restore", () => {
  let [lost, cursor, restored] = [];
  beforeAll(async () => {
    for (const name of ["checkpoint-pending", "checkpoint-decided"]) {
      await manager.decide(sample.reviews[name], "approve", { confirm: true });
      expect(ok(await agent.resume(sample.reviews[name])).action).toBe("run");
    }
    await applyPolicy(COMMAND_LINE, "rules: [{ name: all, when: { tool: drop_ledger }, effect: allow }]");
    lost = await agent.create(call("drop_ledger", {}));
    await seal();
    cursor = ok(await agent.get("/events?cursor=now")).next_cursor;
    await sql`create table not_ours as select 1 as kept`;
    restored = await restore(file);
  });

  test("brings back every row and job, and leaves the schema and other tables as they were", async () => {
    const { not_ours, ...after } = await everything();
    expect([not_ours, before.jobs.length > 0]).toEqual([["(1)"], true]);
    const isEnded = (row) => !/^[^,]*,\d+,\w+,(pending|decided),/.test(row);
    expect(after.reviews.filter(isEnded)).toEqual(before.reviews.filter(isEnded));
    // Reopening adds to these three, and the head is signed anew.
    for (const name of ["audit", "deliveries", "jobs"])
      expect(after[name]).toEqual(expect.arrayContaining(before[name]));
    const moved = { reviews: 0, audit: 0, deliveries: 0, jobs: 0, audit_heads: 0 };
    expect({ ...after, ...moved }).toEqual({ ...before, ...moved });
    await expect(sql`delete from audit`).rejects.toThrow("append-only");
  });

  test("releases nothing that may have run, and marks it", async () => {
    const open = Object.values(sample.reviews).filter(({ status }) => ["pending", "decided"].includes(status));
    for (const was of open) {
      const version = was.version + 1000;
      const reopening = { reason: "restored", note: expect.stringContaining("may already have run") };
      expect(await agent.read(was)).toMatchObject({ status: "pending", decision: null, version, reopening });
      expect((await agent.resume(was)).status).toBe(202);
    }
    expect((await agent.read(sample.reviews["half-approved"])).approvals.by).toHaveLength(1);
    const [{ barred }] = await readCalls(await authenticate(sample.token), [sample.reviews.awkward.id]);
    expect(barred.approve).toContain("may already have run");
    expect(restored).toMatchObject({ replaced: true, decided: 7, pending: open.length - 7 });
    expect(ok(await manager.get("/audit?action=backup.restored")).items).toMatchObject([{ data: restored }]);
  });

  test("takes no decision on what was read before it, and keeps the mark through later reopenings", async () => {
    const was = sample.reviews["checkpoint-pending"];
    expect(refusal(await manager.decide(was, "approve"))).toBe("409 version_conflict");
    const { restored_at } = (await manager.read(was)).reopening;
    ok(await manager.decide(await manager.read(was), "approve", { confirm: true }));
    expect(ok(await manager.act(was, "revoke")).reopening).toMatchObject({ reason: "revoked", restored_at });
    const stored = await loadReview(runtime().db, SYSTEM, was.id);
    expect(await shownOnlyOnPage(runtime().db, stored)).toBe("it may already have run");
  });

  test("puts the earlier policy in force, uses no number twice, and refuses a cursor from the lost time", async () => {
    expect(refusal(await agent.get(`/reviews/${lost.id}`))).toBe("404 not_found");
    const next = await agent.create(call("drop_ledger", {}));
    expect([lost.status, next.status, next.number > lost.number]).toEqual(["decided", "rejected", true]);
    await seal();
    expect(await verifyChain(COMMAND_LINE)).toMatchObject({ ok: true, rows: (await sql`select from audit`).length });
    expect(refusal(await agent.get(`/events?cursor=${cursor}`))).toBe("422 invalid_request");
  });
});

test("a backup made under 20 writers is of one moment", async () => {
  let writing = true;
  const writers = Array.from({ length: 20 }, async () => {
    while (writing) await agent.create(call("drop_ledger", {})).then(() => seal());
  });
  const busy = join(folder, "busy.backup");
  await agent.create(call("drop_ledger", {}));
  await backUp(busy).finally(() => (writing = false));
  await Promise.all(writers);
  await restore(busy);
  const [counts] = await sql`
    select (select count(*) from reviews) as reviews, (select count(*) from payloads) as payloads,
      (select count(*) from audit where action = 'review.created') as created`;
  expect(counts).toEqual({ reviews: counts.created, payloads: counts.created, created: counts.created });
  await seal();
  expect((await verifyChain(COMMAND_LINE)).faults).toEqual([]);
});

test("a backup of an older release is loaded into the tables of its day, then migrated", async () => {
  const next = {
    folderMillis: migrations.at(-1).folderMillis + 1,
    hash: "next",
    sql: [
      "CREATE TABLE agent_labels (id bigint generated always as identity, label text not null)",
      "insert into agent_labels (label) select upper(name) from agents",
      "alter table tokens rename column hint to ending",
    ],
  };
  await sql.begin((tx) => applyWithin(tx, [next]));
  await sql`update agent_labels set label = 'lost'`;
  // Statements that are prepared now name a type that the restore makes anew.
  const postMany = () => Promise.allSettled(Array.from({ length: 20 }, () => agent.create(call("pay", {}))));
  await postMany();

  await restore(file, { migrations: [...migrations, next] });
  // A connection that was ended may fail once before it is replaced.
  await postMany();
  expect((await postMany()).filter(({ status }) => status === "rejected")).toEqual([]);
  expect([...(await sql`select label from agent_labels`)]).toEqual([{ label: "SAMPLE-AGENT" }]);
  expect(await sql`select ending from tokens`).toHaveLength(1);
  expect(await sql`select from drizzle.__drizzle_migrations`).toHaveLength(migrations.length + 1);
  expect(await sql`select from not_ours`).toHaveLength(1);
});
