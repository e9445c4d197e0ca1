import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { changeUser } from "@/lib/accounts/change-user";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { api } from "@/server/api/app";
import { userClient, withApi } from "@/test/api";
import { call, callText, ok, refusal } from "@/test/client";
import { exportAudit } from "./export";
import { readRecord } from "./read-record";

const t = withApi();

const jsonLines = async (query) =>
  (await t.auditor.get(`/audit/export?${query}`)).text.split("\n").filter(Boolean).map(JSON.parse);
const csv = async (query) =>
  parse((await t.auditor.get(`/audit/export?format=csv&${query}`)).text, { bom: true, columns: true });

test("rows are found by the agent and the tool that they are about, whoever acted", async () => {
  const [mine, theirs] = [await t.agent.create(call("ship", {})), await t.other.create(call("ship", {}))];
  await t.agent.create(call("pack", {}));
  for (const review of [mine, theirs]) ok(await t.operator.decide(review, "approve"));
  const { items } = ok(await t.manager.get(`/audit?agent=${t.agent.name}&tool=ship&actor=${t.operator.email}`));
  expect(items).toMatchObject([{ action: "review.approved", review_id: mine.id }]);
  expect((await jsonLines("tool=ship")).map(({ action }) => action.slice(7))).toEqual([
    "created",
    "created",
    "approved",
    "approved",
  ]);
});

test.each([
  ["=1+1", "'=1+1"],
  ["  @SUM(A1)", "'  @SUM(A1)"],
  ["\t-2", "'\t-2"],
  ["＝1", "'＝1"],
  ['a,"b"\n=c', 'a,"b"\n=c'],
  ["a\0b\u202e\ud83d שלום 👩‍💻", "a\\u0000b\\u202e\\ud83d שלום 👩‍💻"],
])("%j is text in CSV, and unchanged in JSON Lines", async (text, cell) => {
  const review = await t.agent.create(call(text, {}));
  ok(await t.operator.decide(review, "reject", { note: text }));
  const [, row] = await csv(`review_id=${review.id}`);
  expect(row).toMatchObject({ action: "review.rejected", actor: t.operator.email, tool: cell, note: cell });
  expect(row.title).not.toMatch(/^\s*[=+\-@＝]/);
  expect(await jsonLines(`review_id=${review.id}`)).toEqual(await t.history(review));
});

test("an edit keeps every digit and shows no secret, and no cell outgrows a spreadsheet", async () => {
  const review = await t.agent.create(callText("pay", '{"id":9007199254740993,"password":"not-in-exports"}'));
  ok(await t.operator.edit(review, '{"id":10.10}'));
  ok(await t.operator.act(review, "revoke", { note: "x".repeat(40_000) }));
  const [, edited, revoked] = await csv(`review_id=${review.id}`);
  expect(edited.changes).toBe('/id: 9007199254740993 → 10.10\n/password: "••••••••" → (absent)');
  expect(revoked.note).toHaveLength(32_000);
  const record = await readRecord(t.auditor.actor, review.id);
  expect(record.history).toEqual(await t.history(review));
  expect(JSON.stringify([record, await jsonLines("")])).not.toContain("not-in-exports");
});

test("a long history comes in pieces, whole and in order, up to the moment of asking", async () => {
  const add = (count) => runtime().db.$client`
    insert into audit (action, actor_type, actor_name, data)
    select 'task.ended', 'agent', 'many', '{}' from generate_series(1, ${count})`;
  await add(1500);
  const { body } = await exportAudit(t.auditor.actor, { actor: "many" });
  await add(1);
  const pieces = [];
  for await (const piece of body) pieces.push(piece);
  const ids = Buffer.concat(pieces)
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).id);
  expect(pieces).toHaveLength(3);
  expect(ids).toEqual(Array.from({ length: 1500 }, (_, index) => ids[0] + index));
});

test("an export is audited, and is not for operators or agents", async () => {
  expect(await csv("action=user.disabled")).toEqual([]);
  const [latest] = ok(await t.manager.get("/audit?limit=1")).items;
  expect(latest).toMatchObject({
    action: "audit.exported",
    data: { format: "csv", filters: { action: "user.disabled" } },
  });
  for (const client of [t.operator, t.agent]) {
    expect(refusal(await client.get("/audit/export"))).toBe("403 forbidden");
    await expect(readRecord(client.actor, crypto.randomUUID())).rejects.toMatchObject({ code: "forbidden" });
  }
  expect(refusal(await t.auditor.get("/audit/export?format=xlsx"))).toBe("422 invalid_request");
});

test.each([
  ["unauthenticated", (email) => changeUser(COMMAND_LINE, email, { disabled: true })],
  ["forbidden", (email) => changeUser(COMMAND_LINE, email, { role: "operator" })],
])("a download breaks off as %s when its user's access ends", async (code, end) => {
  await runtime().db.$client`
    insert into audit (action, actor_type, actor_name, data)
    select 'task.ended', 'agent', 'more', '{}' from generate_series(1, 600)`;
  const { email, actor } = await userClient("auditor");
  const headers = { authorization: `Bearer ${actor.token}` };
  const reader = (await api.request("/api/v1/audit/export?actor=more", { headers })).body.getReader();
  expect((await reader.read()).done).toBe(false);
  await end(email);
  await expect(reader.read()).rejects.toMatchObject({ code });
});
