import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { addUser } from "@/lib/accounts/add-user";
import { seal } from "@/lib/audit/chain/seal";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { authenticate } from "@/lib/credentials/authenticate";
import { applyPolicy } from "@/lib/policy/apply";
import { readQueue } from "@/lib/reviews/queries/read-queue";
import { readSession } from "@/lib/reviews/queries/read-session";
import { readState } from "@/lib/reviews/queries/read-state";
import { readSurroundings } from "@/lib/reviews/queries/read-surroundings";
import { newAddress, PASSWORD } from "@/test/accounts";
import { userClient, withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { incompleteTask, snapshot } from "@/test/payloads";

const t = withApi();
let support;
const posted = {};
const rule = (tool, effect, queue) => ({ name: `${tool} \0\\u0000`, when: { tool }, effect, queue });
const apply = (rules, members = [support.email]) =>
  applyPolicy(COMMAND_LINE, JSON.stringify({ queues: [{ name: "support", members }], rules }));

beforeAll(async () => {
  support = await userClient("operator");
  await apply([
    rule("allowed", "allow"),
    rule("denied", "deny"),
    rule("named", "allow", "support"),
    rule("shared", "allow", "default"),
    { name: "forward", when: { kind: "incomplete_task" }, effect: "forward", to_agent: t.other.name },
  ]);
  const turn = { session_id: "s", group_id: "g" };
  for (const tool of ["allowed", "denied", "named", "shared", "waiting"]) {
    posted[tool] = await t.agent.create(call(tool, {}, turn));
  }
  posted.forwarded = await t.agent.create(incompleteTask());
  posted.passed = await t.agent.create({ ...snapshot(), to_agent: t.other.name });
  await seal();
});

const namesOf = (ids) => Object.keys(posted).filter((name) => ids.includes(posted[name].id));
const listed = ({ items }) => namesOf(items.map(({ id }) => id));

async function readable(user, path) {
  const replies = await Promise.all(Object.values(posted).map(({ id }) => user.get(`/reviews/${id}${path}`)));
  return Object.keys(posted).filter((_, index) => replies[index].status === 200);
}

const ways = {
  "one review": (user) => readable(user, ""),
  "its payload": (user) => readable(user, "/payload"),
  "its comments": (user) => readable(user, "/comments"),
  "the list": async (user) => listed(ok(await user.get("/reviews"))),
  "a search": async (user) => listed(ok(await user.get(`/reviews?q=${t.agent.name}`))),
  "the queue": async (user) => listed(await readQueue(await authenticate(user.actor.token), { view: "all" })),
  "the feed": async (user) => {
    const { text } = await user.get("/events?limit=200");
    return Object.keys(posted).filter((name) => text.includes(posted[name].id));
  },
};

test.each(Object.keys(ways))(
  "in %s, an operator sees the policy's decisions only where a rule names her queue",
  async (way) => {
    expect(await ways[way](t.operator)).toEqual(["shared", "waiting"]);
    expect(await ways[way](support)).toEqual(["named", "shared", "waiting"]);
    expect(await ways[way](t.manager)).toEqual(Object.keys(posted));
  },
);

test("nor does she see them in a session, a turn or an earlier rejection", async () => {
  const { actor } = t.operator;
  const session = await readSession(actor, { agent: t.agent.name, id: "s" });
  expect([listed(session), session.total]).toEqual([["shared", "waiting"], 2]);
  expect(listed({ items: (await readSurroundings(actor, posted.waiting.id)).turn })).toEqual(["shared", "waiting"]);
  await apply([]);
  const again = await t.agent.create(call("denied", {}));
  expect((await readState(actor, again.id)).rejected_before).toBeNull();
  expect((await readState(t.manager.actor, again.id)).rejected_before).not.toBeNull();
});

test("the migration tells the same of reviews that were stored without the mark", async () => {
  const sql = runtime().db.$client;
  await sql`update reviews set queued = false`;
  const statements = readFileSync("db/migrations/0002_queued_reviews.sql", "utf8").split("--> statement-breakpoint");
  for (const statement of statements.filter((text) => text.includes("UPDATE reviews"))) await sql.unsafe(statement);
  expect(await ways["the list"](t.operator)).toEqual(["shared", "waiting"]);
  expect(await ways["the list"](support)).toEqual(["named", "shared", "waiting"]);
});

test("an allowed call that a manager reopens is the operators' to decide", async () => {
  ok(await t.manager.act(posted.allowed, "revoke"));
  expect((await t.operator.read(posted.allowed)).status).toBe("pending");
});

test("someone who was invited and never joined does not count as able to decide", async () => {
  const [invited, joined] = [newAddress(), newAddress()];
  await addUser(COMMAND_LINE, { email: invited, role: "operator" });
  await addUser(COMMAND_LINE, { email: joined, role: "operator", password: PASSWORD });
  const rules = [{ name: "all", effect: "review", queue: "support" }];
  expect((await apply(rules, [invited])).warnings[0].detail).toContain("not a user who can decide");
  expect((await t.agent.create(call("pay", {}))).queue).toBe("managers");
  await apply(rules, [joined]);
  expect((await t.agent.create(call("pay", {}))).queue).toBe("support");
});
