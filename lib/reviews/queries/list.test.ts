import { beforeAll, expect, test } from "vitest";
import { userClient, withApi } from "@/test/api";
import { call, ok, refusal } from "@/test/client";
import { clarification } from "@/test/payloads";
import { readQueue } from "./read-queue";

const t = withApi();
const numbers = async (client, query) => ok(await client.get(`/reviews?${query}`)).items.map(({ number }) => number);
let unused;

beforeAll(async () => {
  unused = await readQueue(t.operator.actor, {});
  await t.agent.create(
    call("refund", { rate: "50%" }, { risk_level: "low", timeout_threshold: "1h", session_id: "s" }),
  );
  await t.agent.create(call("deploy", {}, { risk_level: "critical", timeout_threshold: "3h", task_id: "t" }));
  await t.agent.create(call("deploy_db", {}, { risk_level: "critical", timeout_threshold: "2h", group_id: "g" }));
  await t.other.create(clarification({ approval_authority: "legal", correlation_id: "c" }));
  ok(await t.operator.decide(await t.other.create(call("refund", {}, { risk_level: "medium" })), "reject"));
});

test("each caller lists what they may see, without payloads, and only agents get tokens", async () => {
  expect(await numbers(t.agent, "")).toEqual([3, 2, 1]);
  expect(await numbers(t.operator, "")).toEqual([5, 3, 2, 1]);
  for (const client of [t.manager, t.auditor, await userClient("admin")]) {
    expect(await numbers(client, "")).toEqual([5, 4, 3, 2, 1]);
  }
  const [forAgent, forUser] = await Promise.all(
    [t.agent, t.manager].map(async (c) => ok(await c.get("/reviews")).items[0]),
  );
  expect([Boolean(forAgent.resume_token), "resume_token" in forUser, "payload" in forAgent]).toEqual([
    true,
    false,
    false,
  ]);
});

test.each([
  ["status=rejected,expired", [5]],
  ["kind=clarification", [4]],
  ["queue=managers", [4]],
  ["session_id=s", [1]],
  ["task_id=t", [2]],
  ["group_id=g", [3]],
  ["correlation_id=c", [4]],
  ["q=REFUND&status=pending", [1]],
  ["q=fiscal+board", [4]],
  ["q=%232", [2]],
  ["q=50%25", [1]],
  ["q=deploy_", [3]],
  ["q=template", []],
  ["agent=%00", []],
  ["to=me", []],
])("%s", async (query, expected) => {
  expect(await numbers(t.manager, query)).toEqual(expected);
});

test.each([
  ["newest", [5, 4, 3, 2, 1]],
  ["oldest", [1, 2, 3, 4, 5]],
  ["newest&from=2020-01-01T00:00:00Z", [5, 4, 3, 2, 1]],
  ["oldest&until=2999-01-01T00:00:00Z", [1, 2, 3, 4, 5]],
  ["priority", [3, 2, 4, 5, 1]],
  ["deadline", [1, 3, 2, 4, 5]],
])("pages in the order %s", async (sort, expected) => {
  const seen = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = ok(await t.manager.get(`/reviews?sort=${sort}&limit=2&cursor=${cursor}`));
    seen.push(...page.items.map(({ number }) => number));
    cursor = page.next_cursor;
  }
  expect(seen).toEqual(expected);
});

test("a bad query names its field", async () => {
  const { next_cursor } = ok(await t.manager.get("/reviews?limit=1"));
  for (const query of [
    "limit=201",
    "limit=0",
    "status=open",
    "sort=best",
    "cursor=x",
    `cursor=${next_cursor}&sort=oldest`,
  ]) {
    const reply = await t.manager.get(`/reviews?${query}`);
    expect(refusal(reply)).toBe("422 invalid_request");
    expect(reply.json.errors[0].pointer).toMatch(`/${query.split("=")[0]}`);
  }
});

test("the queue holds a user's pending reviews by priority, then deadline", async () => {
  expect(unused).toMatchObject({ items: [], used: false });
  const queue = await readQueue(t.operator.actor, {});
  expect(queue).toMatchObject({
    items: [{ number: 3 }, { number: 2 }, { number: 1 }],
    counts: { open: 3 },
    used: true,
  });
  expect((await readQueue(t.operator.actor, { view: "closed" })).items).toMatchObject([{ number: 5 }]);
});
