import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { openSql } from "@/db/sql";
import { seal, startSealing } from "@/lib/audit/chain/seal";
import { processState, runtime } from "@/lib/base/runtime";
import { withApi } from "@/test/api";
import { call, callText, ok, refusal } from "@/test/client";
import { checkpoint, toolFailure } from "@/test/payloads";
import { toCursor } from "./cursor";
import { startWakingReaders } from "./waiting";

const t = withApi();
beforeAll(() => seal());

const readers = () => processState("feed readers", () => null).readers;
const untilWaiting = (count) => vi.waitUntil(() => readers().size === count, { timeout: 20_000, interval: 2 });
const typesOf = (page) => page.items.map(({ type }) => type.replace("review.", ""));

async function feed(client, cursor, rest = "") {
  await seal();
  const reply = await client.get(`/events?cursor=${cursor}${rest}`);
  return { ...ok(reply), text: reply.text };
}

const now = async () => (await feed(t.agent, "now")).next_cursor;

test("an agent follows a review, and resumes from the event alone", async () => {
  const start = await now();
  const args = '{"id":9007199254740993,"price":10.10,"10":"a\\u0000b","password":"dummy-value"}';
  const review = await t.agent.create(callText("issue_refund", args, { session_id: "s", task_id: "t", group_id: "g" }));
  ok(await t.operator.decide(review, "approve", { note: "Go ahead" }));

  const page = await feed(t.agent, start);
  expect(typesOf(page)).toEqual(["created", "approved"]);
  expect(page.text).toContain('{"id":9007199254740993,"price":10.10,"10":"a\\u0000b","password":');
  expect(page.text).not.toContain("dummy-value");
  expect(page.items[1].data).toMatchObject({
    actor: { type: "user", name: t.operator.email },
    review: { id: review.id, url: review.url, status: "decided", session_id: "s", task_id: "t", group_id: "g" },
    omitted: [],
  });
  expect(page.items[1].data.review.decision).toMatchObject({ type: "approve", note: "Go ahead" });
  expect((await t.agent.resume(page.items[1].data.review)).text).toContain(args);

  expect(typesOf(await feed(t.agent, page.next_cursor))).toEqual(["resumed"]);
  expect((await feed(t.manager, start, "&limit=2")).items.map(({ id }) => id)).toEqual(page.items.map(({ id }) => id));
});

test("pages of any size give every event once", async () => {
  for (let i = 0; i < 3; i++) await Promise.all([t.agent.create(checkpoint()), t.other.create(checkpoint())]);
  const whole = await feed(t.agent, "");
  const paged = [];
  for (let page = await feed(t.agent, "", "&limit=2"); page.items.length; ) {
    paged.push(...page.items);
    page = await feed(t.agent, page.next_cursor, "&limit=2");
  }
  expect(paged).toEqual(whole.items);
  expect(new Set(paged.map(({ id }) => id)).size).toBe(6);
});

test("each caller gets what it may see, and the cursor moves past the rest", async () => {
  const start = await now();
  const review = await t.agent.create(checkpoint());
  await runtime().db.$client`update reviews set queue = 'managers' where id = ${review.id}`;
  ok(await t.manager.get(`/reviews/${review.id}/payload`));

  const seen = await feed(t.auditor, start);
  expect(typesOf(seen)).toEqual(["created", "revealed"]);
  expect(seen.text).not.toContain("resume_token");
  const own = await feed(t.agent, start);
  expect(typesOf(own)).toEqual(["created"]);
  expect(own.text).not.toContain("reason");
  for (const outsider of [t.other, t.operator])
    expect(await feed(outsider, start)).toMatchObject({ items: [], next_cursor: seen.next_cursor });
});

test("an agent that is handed work is told, with a token of its own", async () => {
  const review = await t.agent.create(toolFailure({ task_id: "handed" }));
  const start = await now();
  ok(await t.manager.decide(review, "requeue", { context: "Try again", to_agent: t.other.name, confirm: true }));
  const [{ type, data }] = (await feed(t.other, start)).items;
  expect([type, data.review.handed_to]).toEqual(["review.requeued", t.other.name]);
  expect(data.review.resume_token).not.toBe(review.resume_token);
  expect(ok(await t.other.resume(data.review)).action).toBe("continue");
});

test("large parts are left out and named", async () => {
  const start = await now();
  const review = await t.agent.create(call("write_file", { text: "word ".repeat(5000) }));
  ok(await t.operator.decide(review, "approve", { note: "word ".repeat(5000) }));
  const { items, text } = await feed(t.agent, start);
  expect(items[1].data).toMatchObject({
    review: { tool_call: null, decision: null },
    omitted: ["tool_call", "decision"],
  });
  expect(text.length).toBeLessThan(3000);
});

test("an event that commits after a later one is still delivered", async () => {
  const review = await t.agent.create(checkpoint());
  const start = await now();
  const slow = openSql(runtime().databaseUrl);
  onTestFinished(() => slow.end());
  await slow`begin`;
  await slow`
    insert into audit (action, actor_type, actor_name, review_id, data)
    values ('review.summarized', 'system', 'sample', ${review.id}, '{}')`;
  await t.agent.create(checkpoint());
  const first = await feed(t.agent, start);
  await slow`commit`;
  expect([typesOf(first), typesOf(await feed(t.agent, first.next_cursor))]).toEqual([["created"], ["summarized"]]);
});

test("a bad cursor, wait or limit is refused, as is a cursor from another history", async () => {
  const foreign = [toCursor([1_000_000, 0]), toCursor([1, 5]), toCursor([-1, 0]), toCursor([1e30, 0]), "soon"];
  for (const query of [...foreign.map((cursor) => `cursor=${cursor}`), "wait=56", "wait=x", "limit=0", "limit=201"])
    expect(refusal(await t.agent.get(`/events?${query}`)), query).toBe("422 invalid_request");
});

test("more readers wait than there are connections, and each is let go by its event, a hang-up or shutdown", async () => {
  const start = await now();
  onTestFinished(startSealing());
  const stop = startWakingReaders();
  const wait = (client, init) => client.get(`/events?cursor=${start}&wait=55`, init).then(ok);
  const hangUp = new AbortController();
  const woken = [t.operator, ...Array(15).fill(t.agent)].map((client) => wait(client));
  const [idle, leaving] = [wait(t.other), wait(t.other, { signal: hangUp.signal })];
  await untilWaiting(18);

  await t.agent.create(checkpoint());
  expect((await Promise.all(woken)).map(typesOf)).toEqual(Array(16).fill(["created"]));
  expect(ok(await t.other.get(`/events?cursor=${start}&wait=0.05`)).items).toEqual([]);
  hangUp.abort();
  expect((await leaving).items).toEqual([]);
  expect(readers().size).toBe(1);
  await stop();
  expect(await idle).toEqual({ items: [], next_cursor: await now() });
}, 45_000);
