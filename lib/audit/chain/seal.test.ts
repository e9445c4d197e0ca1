import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { openSql } from "@/db/sql";
import { runtime } from "@/lib/base/runtime";
import { withRuntime } from "@/test/database";
import { seal } from "./seal";

withRuntime();

const client = () => runtime().db.$client;

async function write(connection = client(), rows = 1) {
  const written = await connection`
    insert into audit (action, actor_type, actor_name, data)
    select 'task.ended', 'system', 'sample', '{}' from generate_series(1, ${rows}) returning id::int`;
  return written.at(-1).id;
}

async function openTransaction() {
  const connection = openSql(runtime().databaseUrl);
  onTestFinished(() => connection.end());
  await connection`begin`;
  return connection;
}

const sealedIds = async () => (await client().arrays("select audit_id::int from audit_seals order by position")).flat();
const settledId = async () => (await client()`select settled_id::int from sealer_progress`)[0].settled_id;

async function expectWhole() {
  const [counts] = await client()`
    select (select count(*) from audit)::int as rows, count(*)::int as seals, max(position)::int as last from audit_seals`;
  expect(counts).toEqual({ rows: counts.rows, seals: counts.rows, last: counts.rows });
}

test("row 10, which commits after row 11, is sealed after it and holds nothing up", async () => {
  await write(client(), 9);
  const slow = await openTransaction();
  expect([await write(slow), await write()]).toEqual([10, 11]);
  for (let round = 0; round < 3; round++) await seal();
  expect((await sealedIds()).slice(-2)).toEqual([9, 11]);

  await slow`commit`;
  await seal();
  expect((await sealedIds()).slice(-3)).toEqual([9, 11, 10]);
  await expectWhole();
});

test("an id that is rolled back leaves no gap, and is given up on despite an unrelated long transaction", async () => {
  const unrelated = await openTransaction();
  await unrelated`insert into throttles values ('sample', 1, now())`;
  await unrelated`select count(*) from audit`;
  const failing = await openTransaction();
  await write(failing);
  const last = await write();
  await seal();
  expect(await settledId()).toBeLessThan(last);

  await failing`rollback`;
  await seal();
  expect(await settledId()).toBe(last);
  await expectWhole();
});

test("it makes progress though there is never a moment without a writer", async () => {
  const [first, second] = [await openTransaction(), await openTransaction()];
  await write(first);
  const early = await write();
  await seal();
  await write(second);
  await write();
  await first`commit`;
  await seal();
  expect(await settledId()).toBe(early);

  await second`commit`;
  await seal();
  await expectWhole();
});

test("sealers that race each other and many writers seal every row once", async () => {
  let writing = true;
  const sealers = [1, 2, 3].map(async () => {
    while (writing) await seal();
  });
  const writers = Array.from({ length: 6 }, async (_, writer) => {
    for (let round = 0; round < 30; round++)
      await client()
        .begin(async (tx) => {
          await write(tx);
          await tx`select ${1}::int / ${(writer + round) % 5}::int`;
        })
        .catch((error) => expect(error.code).toBe("22012"));
  });
  await Promise.all(writers);
  writing = false;
  await Promise.all(sealers);
  await seal();
  await expectWhole();
});

test("a backlog of several batches is sealed in order, and lost progress seals nothing twice", async () => {
  const last = await write(client(), 10_001);
  await seal();
  await client()`delete from sealer_progress`;
  await seal();
  expect((await sealedIds()).slice(-10_001)).toEqual(Array.from({ length: 10_001 }, (_, i) => last - 10_000 + i));
  await expectWhole();
});

test.each(["update audit_seals set audit_id = 0", "delete from audit_seals", "truncate audit_seals"])(
  "the database refuses: %s",
  async (statement) => {
    await expect(runtime().db.execute(sql.raw(statement))).rejects.toMatchObject({ cause: { code: "42501" } });
  },
);
