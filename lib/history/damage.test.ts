import { parse } from "csv-parse/sync";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { exportChain } from "@/lib/audit/chain/export";
import { seal } from "@/lib/audit/chain/seal";
import { verifyChain } from "@/lib/audit/chain/verify";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { readState } from "@/lib/reviews/queries/read-state";
import { withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { readRecord } from "./read-record";

const t = withApi();
const run = (statements) => runtime().db.$client.unsafe(statements);

beforeAll(() =>
  run(`alter table audit disable trigger user; alter table audit alter at drop not null,
    alter actor_type drop not null, alter actor_name drop not null, alter data drop not null`),
);

test.each([
  ["data", `'{"number": 1, "ag'`],
  ["data", "'null'"],
  ["data", "'[]'"],
  ["data", "'{}'"],
  ["data", "null"],
  ["data", `replace(data, '"changes":[', '"changes":[7,')`],
  ["text", `replace(text, '"after":"2"', '"after":"{"')`],
  ["data", `replace(data, '"note":null', '"note":{"a":1}')`],
  ["action", "'review.blessed'"],
  ["action", "'constructor'"],
  ["actor_type", "'ghost'"],
  ["actor_name", "null"],
  ["at", "'infinity'"],
  ["at", "'200000-01-01'"],
  ["at", "'0044-03-15 BC'"],
  ["at", "null"],
])("a row whose %s is %s reads as damaged everywhere, and the others as before", async (column, value) => {
  await seal();
  const { next_cursor } = ok(await t.manager.get("/events?cursor=now"));
  const review = await t.agent.create(call("pay", { amount: 1 }));
  ok(await t.operator.edit(review, '{"amount":2}'));
  await seal();
  const [created, { id }] = await t.history(review);
  const [{ was }] = await run(`select quote_literal(${column}) as was from audit where id = ${id}`);
  onTestFinished(() => run(`update audit set ${column} = ${was} where id = ${id}`));
  await run(`update audit set ${column} = ${value} where id = ${id}`);

  const damaged = expect.objectContaining({
    id,
    action: "audit.damaged",
    data: expect.objectContaining({ damaged_columns: [column] }),
  });
  const exported = async (format) =>
    (await t.auditor.get(`/audit/export?format=${format}&review_id=${review.id}`)).text;
  expect(await t.history(review)).toEqual([created, damaged]);
  expect((await exported("jsonl")).trim().split("\n").map(JSON.parse)).toEqual([created, damaged]);
  expect(parse(await exported("csv"), { bom: true, columns: true })).toMatchObject([
    { action: "review.created" },
    { action: "audit.damaged", review_number: String(review.number) },
  ]);
  expect((await readRecord(t.auditor.actor, review.id)).history).toEqual([created, damaged]);
  expect((await readState(t.operator.actor, review.id)).timeline).toEqual([created, damaged]);

  const feed = ok(await t.manager.get(`/events?cursor=${next_cursor}`));
  expect(feed.items).toHaveLength(2);
  expect(ok(await t.manager.get(`/events?cursor=${feed.next_cursor}`)).items).toEqual([]);

  expect((await verifyChain(COMMAND_LINE)).faults).toMatchObject([{ kind: "altered", audit_id: id }]);
  let chain = "";
  for await (const piece of await exportChain(COMMAND_LINE)) chain += piece;
  expect(chain).toContain(`"id":"${id}"`);
});

test("rows with ids that were never drawn are exported too", async () => {
  await run(`insert into audit (id, action, actor_type, actor_name, data) overriding system value
    values (-1, 'x', 'user', 'forger', ''), (9223372036854775807, 'x', 'user', 'forger', '')`);
  expect((await t.auditor.get("/audit/export?actor=forger")).text.trim().split("\n")).toHaveLength(2);
});
