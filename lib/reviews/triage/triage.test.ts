import { beforeAll, expect, test } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { sweep } from "@/lib/reviews/deadlines/sweep";
import { readQueue } from "@/lib/reviews/queries/read-queue";
import { readSurroundings } from "@/lib/reviews/queries/read-surroundings";
import { age, userClient, withApi } from "@/test/api";
import { call, ok, refusal } from "@/test/client";
import { markViewing } from "./viewers";

const t = withApi();
let member;
let colleague;

beforeAll(async () => {
  [member, colleague] = [await userClient("operator"), await userClient("operator")];
  const queues = [{ name: "desk", members: [member.email, colleague.email] }];
  const rules = [
    { name: "pairs", when: { tool: "wire" }, effect: "review", queue: "desk", approvals: 2 },
    { name: "zero", when: { tool: "refund", condition: "args.n == 0" }, effect: "allow", queue: "default" },
  ];
  await applyPolicy(COMMAND_LINE, JSON.stringify({ queues, rules }));
});

const post = (tool = "pay", rest = {}, args = {}) => t.agent.create(call(tool, args, rest));
const inView = async (client, view, filters) =>
  (await readQueue(client.actor, { view, ...filters })).items.map(({ id }) => id);

test("a review is taken, handed over and let go, and anyone can still decide it", async () => {
  const review = await post();
  for (const _ of [1, 2])
    expect(ok(await t.operator.act(review, "assign", { assignee: "me" })).assignee.name).toBe(t.operator.email);
  expect(await inView(t.operator, "mine")).toEqual([review.id]);
  ok(await t.operator.act(review, "assign", { assignee: member.email.toUpperCase() }));
  expect([await inView(t.operator, "mine"), await inView(member, "mine")]).toEqual([[], [review.id]]);
  for (const _ of [1, 2]) expect(ok(await member.act(review, "assign", { assignee: null })).assignee).toBeNull();
  ok(await member.act(review, "assign", { assignee: "me" }));
  expect(ok(await t.operator.decide(review, "approve")).assignee).toBeNull();
  expect(await t.actions(review)).toEqual(["created", "assigned", "assigned", "unassigned", "assigned", "approved"]);
});

test("an assignment lapses, and goes only to someone who may decide there", async () => {
  const review = await post("wire");
  for (const assignee of [t.operator.email, t.auditor.email, "nobody@example.com"]) {
    expect(refusal(await member.act(review, "assign", { assignee }))).toBe("422 invalid_request");
  }
  ok(await member.act(review, "assign", { assignee: t.manager.email }));
  await runtime().db.$client`update reviews set assigned_until = assigned_until - interval '31 minutes'`;
  expect([(await member.read(review)).assignee, await inView(t.manager, "mine")]).toEqual([null, []]);
});

test("a move changes who sees a review, and drops its assignee", async () => {
  const review = await post();
  ok(await t.operator.act(review, "assign", { assignee: "me" }));
  expect(refusal(await t.operator.act(review, "move", { queue: "nowhere" }))).toBe("422 invalid_request");
  expect(ok(await t.operator.act(review, "move", { queue: "desk", note: "Theirs" }))).toMatchObject({
    queue: "desk",
    assignee: null,
  });
  expect(refusal(await t.operator.decide(review, "approve"))).toBe("404 not_found");
  ok(await member.act(review, "move", { queue: "desk" }));
  expect((await t.history(review)).slice(2)).toMatchObject([{ data: { from: "default", to: "desk", note: "Theirs" } }]);
});

test("nobody moves a review to find an easier approver", async () => {
  for (const review of [await post("wire"), await post("pay", { requested_by: member.email })]) {
    const easier = review.queue === "desk" ? "default" : "desk";
    expect(refusal(await member.act(review, "move", { queue: easier }))).toBe("403 forbidden");
    ok(await member.act(review, "move", { queue: "managers" }));
    ok(await t.manager.act(review, "move", { queue: easier }));
  }
});

test("a deadline is extended once, within bounds, and never after it has passed", async () => {
  const review = await post("pay", { timeout_threshold: "10m" });
  const to = (hours) =>
    t.operator.act(review, "extend", { deadline: new Date(Date.parse(review.created_at) + hours * 3_600_000) });
  expect(await inView(t.operator, "due")).toEqual([review.id]);
  for (const _ of [1, 2]) ok(await to(5));
  expect(await inView(t.operator, "due")).toEqual([]);
  for (const hours of [4, 31 * 24]) expect(refusal(await to(hours))).toBe("422 invalid_request");
  await age(review, "6 hours");
  expect(refusal(await to(9))).toBe("409 already_decided");
  expect(await t.actions(review)).toEqual(["created", "extended", "expired"]);
});

test("comments are for people: masked, audited, and kept from the agent", async () => {
  const review = await post("login", {}, { password: "plain-old-secret" });
  for (const _ of [1, 2]) ok(await t.operator.act(review, "comments", { text: "Is plain-old-secret still valid?" }));
  expect(refusal(await t.operator.act(review, "comments", { text: " " }))).toBe("422 invalid_request");
  const { items } = ok(await t.auditor.get(`/reviews/${review.id}/comments`));
  expect(items).toMatchObject([{ by: { name: t.operator.email }, text: "Is •••••••• still valid?" }]);
  expect(refusal(await t.agent.get(`/reviews/${review.id}/comments`))).toBe("403 forbidden");
});

test("a user sees who else has a review open, until they move on", async () => {
  const [review, next] = [await post(), await post()];
  expect(await markViewing(member.actor, review.id)).toEqual([]);
  expect(await markViewing(t.operator.actor, review.id)).toMatchObject([{ email: member.email }]);
  await markViewing(member.actor, next.id);
  expect(ok(await t.manager.get(`/reviews/${review.id}/viewers`)).items).toMatchObject([{ email: t.operator.email }]);
});

test("agents, auditors and outsiders do none of this", async () => {
  const review = await post("wire");
  const requests = {
    assign: { assignee: "me" },
    move: { queue: "default" },
    extend: { deadline: review.deadline },
    comments: { text: "Hi" },
  };
  for (const [verb, body] of Object.entries(requests)) {
    const replies = await Promise.all([t.agent, t.auditor, t.operator].map((client) => client.act(review, verb, body)));
    expect(replies.map(({ status }) => status)).toEqual([403, 403, 404]);
  }
  for (const part of ["comments", "viewers"])
    expect((await t.operator.get(`/reviews/${review.id}/${part}`)).status).toBe(404);
  const bulk = { type: "approve", reviews: [{ id: review.id, version: 1 }] };
  for (const client of [t.agent, t.auditor]) expect((await client.send("POST", "/decisions", bulk)).status).toBe(403);
});

test("in bulk, each review has its own result, and nothing is confirmed", async () => {
  const [plain, risky, changed, taken, foreign] = [
    await post(),
    await post("pay", { risk_level: "high" }),
    await post(),
    await post(),
    await post("wire"),
  ];
  ok(await t.manager.decide(changed, "edit", { arguments: { n: 1 } }));
  ok(await t.manager.act(changed, "revoke"));
  ok(await t.manager.decide(taken, "reject"));
  const reviews = [plain, risky, changed, taken, foreign].map(({ id, version }) => ({ id, version }));
  const send = (fields) =>
    t.operator.send("POST", "/decisions", { type: "approve", note: "All checked", reviews, ...fields });
  expect(refusal(await send({ confirm: true }))).toBe("422 invalid_request");
  for (const _ of [1, 2]) {
    expect(ok(await send()).results.map((result) => result.status ?? result.code)).toEqual([
      "decided",
      "confirmation_required",
      "version_conflict",
      "already_decided",
      "not_found",
    ]);
  }
  expect((await t.history(plain)).slice(1)).toMatchObject([{ data: { bulk: true, note: "All checked" } }]);
});

test("a call is shown with what people decided on its tool, and with the rest of its turn", async () => {
  const refund = (n, rest) => post("refund", rest, { n });
  const [approved, rejected] = [await refund(1), await refund(2)];
  ok(await t.operator.decide(approved, "approve"));
  ok(await t.agent.resume(approved, { attempt_id: "a" }));
  ok(await t.agent.act(approved, "outcome", { attempt_id: "a", status: "failed" }));
  ok(await t.operator.decide(rejected, "reject"));
  const turn = [await refund(0, { group_id: "g" }), await refund(3, { group_id: "g" })];
  await refund(4, { group_id: "g", session_id: "another run" });

  const around = await readSurroundings(t.operator.actor, turn[1].id);
  expect(around.precedent).toMatchObject([{ id: rejected.id }, { id: approved.id, outcome: { status: "failed" } }]);
  expect(around.turn.map(({ id }) => id)).toEqual(turn.map(({ id }) => id));
  expect(around.queues).toEqual(["managers", "desk"]);

  const filtered = (filters) => inView(t.operator, "all", { tool: "refund", ...filters });
  expect(await filtered({ decision: "reject,edit", decided_by: t.operator.email })).toEqual([rejected.id]);
  expect(await filtered({ outcome: "failed", from: approved.created_at })).toEqual([approved.id]);
  expect(await filtered({ decided_by: "policy", risk: "medium" })).toEqual([turn[0].id]);
  expect(await filtered({ until: approved.created_at })).toEqual([]);
});

test("escalated reviews and unknown outcomes each have a view", async () => {
  const [late, lost] = [await post("pay", { on_timeout: "escalate", timeout_threshold: "90m" }), await post()];
  ok(await t.operator.decide(lost, "approve"));
  ok(await t.agent.resume(lost));
  await Promise.all([age(late, "2 hours"), age(lost, "2 hours")]);
  await sweep();
  expect([await inView(t.manager, "escalated"), await inView(t.manager, "unknown")]).toEqual([[late.id], [lost.id]]);
  expect((await readQueue(t.manager.actor, { q: "nothing like it" })).counts).toMatchObject({
    escalated: 1,
    unknown: 1,
  });
});
