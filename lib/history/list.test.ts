import { randomUUID } from "node:crypto";
import { beforeAll, expect, test } from "vitest";
import { audit, users } from "@/db/schema";
import { runtime } from "@/lib/base/runtime";
import { withRuntime } from "@/test/database";
import { listAudit } from "./list";

withRuntime();

const reader = (role) => ({ type: "user", id: randomUUID(), email: "reader@example.com", role, queues: [], leads: [] });
const [reviewId, userId] = [randomUUID(), randomUUID()];
const ids = async (query) => (await listAudit(reader("auditor"), query)).items.map((row) => row.id);

beforeAll(async () => {
  const agent = { actorType: "agent", actorName: "billing-bot", data: {} };
  const user = { actorType: "user", actorId: userId, actorName: "operator@example.com", data: {} };
  await runtime()
    .db.insert(audit)
    .values([
      { ...agent, action: "review.created", reviewId, at: new Date("2026-03-01T10:00:00Z") },
      { ...user, action: "review.approved", reviewId, at: new Date("2026-03-02T23:59:59Z") },
      { ...agent, action: "task.ended", at: new Date("2026-03-03T00:00:00Z") },
    ]);
});

test.each([
  [{}, [3, 2, 1]],
  [{ review_id: reviewId }, [2, 1]],
  [{ review_number: "7" }, []],
  [{ action: "review.approved" }, [2]],
  [{ action: "review.approved,task.ended" }, [3, 2]],
  [{ id: "2" }, [2]],
  [{ from: "2026-03-03", to: "2026-03-03", zone: "Asia/Tokyo" }, [3, 2]],
  [{ from: "0001-01-01", to: "9999-12-31", zone: "America/Adak" }, [3, 2, 1]],
  [{ from: "2026-03-01T10:00:00.001Z", to: "2026-03-02T23:59:58.999Z" }, []],
  [{ actor: "Operator@example.com" }, [2]],
  [{ actor: userId }, [2]],
  [{ actor: "a\0'%" }, []],
  [{ from: "2026-03-02", to: "2026-03-02" }, [2]],
  [{ from: "2026-03-03T01:00:00+01:00" }, [3]],
  [{ actor: "billing-bot", to: "2026-03-01T10:00:00Z" }, [1]],
])("%j finds its rows, newest first", async (query, expected) => {
  expect(await ids(query)).toEqual(expected);
});

test.each([{}, { from: "2026-03-01" }])("pages of %j follow each other", async (filters) => {
  const { items, next_cursor } = await listAudit(reader("manager"), { ...filters, limit: "2" });
  expect(items).toHaveLength(2);
  expect(await listAudit(reader("manager"), { ...filters, cursor: next_cursor })).toMatchObject({
    items: [{ id: 1 }],
    next_cursor: null,
  });
});

test("a user's id finds what they did", async () => {
  await runtime().db.insert(users).values({ id: userId, email: "operator@example.com", name: "Sam", role: "operator" });
  expect(await ids({ actor: userId })).toEqual([2]);
});

test.each([
  ["review_id", "42"],
  ["review_number", "1e30"],
  ["action", "a\0.b"],
  ["action", "review.approved,"],
  ["zone", "Mars/Olympus"],
  ["from", "yesterday"],
  ["from", "0000-01-01"],
  ["to", "2026-02-30"],
  ["to", "9999-12-31T23:00:00-10:00"],
  ["limit", "201"],
  ["cursor", Buffer.from("1e30").toString("base64url")],
])("%s=%j is refused by name", async (field, value) => {
  await expect(ids({ [field]: value })).rejects.toMatchObject({
    code: "invalid_request",
    details: { errors: [{ pointer: `/${field}` }] },
  });
});

test("operators and agents may not read it", async () => {
  for (const actor of [reader("operator"), { type: "agent", id: randomUUID(), name: "billing-bot" }]) {
    await expect(listAudit(actor, {})).rejects.toMatchObject({ code: "forbidden" });
  }
});

test.each(["update audit set action = 'x'", "delete from audit", "truncate audit"])(
  "the database refuses %s",
  async (statement) => {
    await expect(runtime().db.$client.unsafe(statement)).rejects.toThrow("append-only");
    expect(await ids({})).toEqual([3, 2, 1]);
  },
);
