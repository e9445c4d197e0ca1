import { beforeAll, expect, test } from "vitest";
import { changeUser } from "@/lib/accounts/change-user";
import { seal } from "@/lib/audit/chain/seal";
import { isRefusal } from "@/lib/base/errors";
import { statusOf } from "@/lib/base/http-status";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { readRecord, readSeenArguments } from "@/lib/history/read-record";
import { listAgentChoices } from "@/lib/insights/health/overview";
import { readRefusedReplies } from "@/lib/model/drafts/read-replies";
import { requestSummary } from "@/lib/model/summaries/request";
import { applyPolicy } from "@/lib/policy/apply";
import { validatePolicy } from "@/lib/policy/validate";
import { listVersions } from "@/lib/policy/versions";
import { sweep } from "@/lib/reviews/deadlines/sweep";
import { decide } from "@/lib/reviews/decide/decide";
import { previewEdit } from "@/lib/reviews/decide/preview-edit";
import { revoke } from "@/lib/reviews/decide/revoke";
import { dryRunPolicy } from "@/lib/reviews/queries/dry-run";
import { readBody } from "@/lib/reviews/queries/read-body";
import { readQueue } from "@/lib/reviews/queries/read-queue";
import { readState } from "@/lib/reviews/queries/read-state";
import { settle } from "@/lib/reviews/resume/settle";
import { revealText } from "@/lib/reviews/triage/reveal";
import { newSignedInUser } from "@/test/accounts";
import { age, clientFor, userClient, withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { toolFailure } from "@/test/payloads";
import { authenticate } from "./authenticate";
import { findSignedInUser } from "./sign-ins";

const t = withApi();
let clients;
let policy;

beforeAll(async () => {
  const [member, disabled] = [await userClient("operator"), await userClient("operator")];
  // The neighbour works at the desk too, and leads another queue.
  const [lead, neighbour] = [await userClient("operator"), await userClient("operator")];
  policy = JSON.stringify({
    queues: [
      { name: "desk", members: [member.email, disabled.email, neighbour.email], leads: [lead.email] },
      { name: "next door", leads: [neighbour.email] },
    ],
    rules: [{ name: "all", effect: "review", queue: "desk" }],
  });
  await applyPolicy(COMMAND_LINE, policy);
  await changeUser(COMMAND_LINE, disabled.email, { disabled: true });
  const { operator: outsider, manager, auditor, agent, other } = t;
  const admin = await userClient("admin");
  clients = {
    member,
    lead,
    neighbour,
    outsider,
    manager,
    auditor,
    admin,
    disabled,
    agent,
    other,
    nobody: clientFor(""),
  };
});

// Each row is what these callers get, in this order. "unseen" is a list without the review. "-" cannot arise.
const CALLERS = "    member lead neighbour outsider manager auditor admin disabled agent other  nobody";
const ROWS = {
  read: "            200    200  200       404      200     200     200   401      200   404    401",
  list: "            200    200  200       unseen   200     200     200   401      200   unseen 401",
  decide: "          200    200  200       404      200     403     200   401      403   403    401",
  history: "         403    200  unseen    403      200     200     200   401      403   403    401",
  record: "          403    200  404       403      200     200     200   -        403   403    -",
  otherHistory: "    403    unseen unseen  403      200     200     200   401      403   403    401",
  wholeInstall: "    403    403  403       403      200     200     200   401      403   403    401",
  resume: "          403    403  403       403      403     403     403   401      200   404    401",
  summarize: "       409    409  409       404      409     403     409   401      403   403    401",
  follow: "          200    200  200       404      200     200     200   401      403   403    401",
  readPage: "        200    200  200       404      200     200     200   -        -     -      -",
  listPage: "        200    200  200       unseen   200     200     200   -        -     -      -",
  configure: "       403    403  403       403      403     403     200   401      403   403    401",
};

const pending = () => t.agent.create(call("pay", { amount: 1 }));
const failed = () => t.agent.create(toolFailure({ task_id: crypto.randomUUID() }));

async function decided() {
  const review = await pending();
  ok(await t.manager.decide(review, "approve"));
  return review;
}

async function halted() {
  const review = await failed();
  ok(await t.manager.decide(review, "reject"));
  return review;
}

async function resumed() {
  const review = await decided();
  ok(await t.agent.resume(review, { attempt_id: review.id }));
  return review;
}

async function unreported() {
  const review = await resumed();
  await age(review, "2 hours");
  await sweep();
  return review;
}

async function sealed() {
  const review = await pending();
  await seal();
  return review;
}

const holding = (reply, ...texts) =>
  reply.status === 200 && !texts.some((text) => reply.text.includes(text)) ? { status: "unseen" } : reply;
const listing = (reply, { id }) => holding(reply, id);
const reading =
  (path) =>
  (client, { id }) =>
    client.get(`/reviews/${id}${path}`);
const deciding = (type, fields) => (client, review) => client.decide(review, type, fields);

async function approveInBulk(client, { id, version }) {
  const reply = await client.send("POST", "/decisions", { type: "approve", reviews: [{ id, version }] });
  const code = reply.json.results?.[0].code;
  return code ? { status: statusOf(code) } : reply;
}

const API = [
  ["GET /reviews", "list", pending, async (client, review) => listing(await client.get("/reviews"), review)],
  [
    "GET /reviews?queue=",
    "list",
    pending,
    async (client, review) => listing(await client.get("/reviews?queue=desk"), review),
  ],
  [
    "GET /reviews?q=",
    "list",
    pending,
    async (client, review) => listing(await client.get(`/reviews?q=${review.number}`), review),
  ],
  ["GET /events", "list", sealed, async (client, review) => listing(await client.get("/events?limit=200"), review)],
  ["GET /reviews/{id}", "read", pending, reading("")],
  ["GET /reviews/{id}/original", "read", pending, reading("/original")],
  ["GET /reviews/{id}/payload", "read", pending, reading("/payload")],
  ["GET /reviews/{id}/inspection", "read", pending, reading("/inspection")],
  ...["/audit?", "/audit?q=pay&", "/audit/export?format=csv&", "/audit/export?format=jsonl&"].map((path) => [
    `GET ${path}`,
    "history",
    pending,
    async (client, review) => listing(await client.get(`${path}review_number=${review.number}`), review),
  ]),
  ...["/audit?", "/audit/export?"].map((path) => [
    `GET ${path}action=policy.applied`,
    "otherHistory",
    pending,
    async (client) => holding(await client.get(`${path}action=policy.applied`), "policy.applied"),
  ]),
  [
    "GET /insights",
    "history",
    decided,
    async (client) => holding(await client.get("/insights"), t.agent.name, t.manager.email),
  ],
  [
    "GET /insights, health",
    "otherHistory",
    pending,
    async (client) => holding(await client.get("/insights"), "thresholds"),
  ],
  ...["/audit/head", "/audit/verification"].map((path) => [
    `GET ${path}`,
    "wholeInstall",
    sealed,
    (client) => client.get(path),
  ]),
  ...["/policy", "/policy/versions", "/agents", "/users", "/channels", "/deliveries", "/slack-members"].map((path) => [
    `GET ${path}`,
    "configure",
    pending,
    (client) => client.get(path),
  ]),
  [
    "POST /erasures",
    "configure",
    pending,
    (client) => client.send("POST", "/erasures", { match: "no such text", dry_run: true }),
  ],
  ["approve", "decide", pending, deciding("approve")],
  ["edit", "decide", pending, deciding("edit", { arguments: { amount: 2 } })],
  ["answer", "decide", pending, deciding("answer", { answer: "Later" })],
  ["reject", "decide", pending, deciding("reject")],
  ["requeue", "decide", failed, deciding("requeue", { context: "Mended", confirm: true })],
  ["revoke", "decide", decided, (client, review) => client.act(review, "revoke")],
  ["lift", "decide", halted, (client, review) => client.act(review, "lift", { confirm: true })],
  ["settle", "decide", unreported, (client, review) => client.act(review, "settle", { status: "failed" })],
  ["POST /decisions", "decide", pending, approveInBulk],
  ["assign", "decide", pending, (client, review) => client.act(review, "assign", { assignee: "me" })],
  ["move", "decide", pending, (client, review) => client.act(review, "move", { queue: "managers" })],
  [
    "extend",
    "decide",
    pending,
    (client, review) => client.act(review, "extend", { deadline: new Date(Date.parse(review.deadline) + 60_000) }),
  ],
  ["comment", "decide", pending, (client, review) => client.act(review, "comments", { text: "Seen" })],
  ["GET /reviews/{id}/comments", "follow", pending, reading("/comments")],
  ["GET /reviews/{id}/viewers", "follow", pending, reading("/viewers")],
  // With no model, whoever may ask is told so.
  ["summary", "summarize", pending, (client, review) => client.act(review, "summary")],
  ["resume", "resume", decided, (client, review) => client.resume(review)],
  ["withdraw", "resume", pending, (client, review) => client.act(review, "withdraw")],
  [
    "outcome",
    "resume",
    resumed,
    (client, review) => client.act(review, "outcome", { attempt_id: review.id, status: "failed" }),
  ],
];

const PAGES = [
  [
    "readQueue",
    "listPage",
    pending,
    async (user, { id }) =>
      JSON.stringify(await readQueue(user, { view: "open", sort: "newest", limit: 200 })).includes(id) || "unseen",
  ],
  ["readState", "readPage", pending, (user, { id }) => readState(user, id)],
  ["readBody", "readPage", pending, (user, { id }) => readBody(user, id)],
  ["readRefusedReplies", "readPage", pending, (user, { id }) => readRefusedReplies(user, id)],
  ["revealText", "read", pending, (user, { id }) => revealText(user, id, "arguments")],
  ["previewEdit", "decide", pending, (user, { id }) => previewEdit(user, id, '{"amount":2}')],
  ["decide", "decide", pending, (user, { id }) => decide(user, id, { type: "approve", version: 1 })],
  ["revoke", "decide", decided, (user, { id }) => revoke(user, id, {})],
  ["settle", "decide", unreported, (user, { id }) => settle(user, id, { status: "failed" })],
  ["requestSummary", "summarize", pending, (user, { id }) => requestSummary(user, id)],
  ["readRecord", "record", pending, (user, { id }) => readRecord(user, id)],
  ["readSeenArguments", "record", pending, (user, { id }) => readSeenArguments(user, id, "")],
  [
    "listAgentChoices",
    "history",
    pending,
    async (user) => (await listAgentChoices(user)).includes(t.agent.name) || "unseen",
  ],
  ["listVersions", "wholeInstall", pending, (user) => listVersions(user)],
  ["validatePolicy", "configure", pending, (user) => validatePolicy(user, policy)],
  ["dryRunPolicy", "configure", pending, (user) => dryRunPolicy(user, policy)],
  ["applyPolicy", "configure", pending, (user) => applyPolicy(user, policy)],
];

/** Gives each caller a review of their own. One who is refused must leave it as it was. */
async function expectRow(row, prepare, attempt, skipped = []) {
  const cells = ROWS[row].trim().split(/ +/);
  const [expected, got] = [{}, {}];
  for (const [index, caller] of CALLERS.trim().split(/ +/).entries()) {
    if (cells[index] === "-" || skipped.includes(caller)) continue;
    const review = await prepare();
    const before = await t.actions(review);
    expected[caller] = cells[index];
    got[caller] = String(await attempt(clients[caller], review));
    if (got[caller] !== "200") expect(await t.actions(review), caller).toEqual(before);
  }
  expect(got).toEqual(expected);
}

test.each(API)("API: %s", (_, row, prepare, send) =>
  expectRow(row, prepare, async (client, review) => (await send(client, review)).status),
);

test.each(PAGES)("pages: %s", (_, row, prepare, run) =>
  expectRow(
    row,
    prepare,
    async ({ actor }, review) =>
      run(await authenticate(actor.token ?? actor.key), review).then(
        (result) => (result === "unseen" ? result : 200),
        (error) => (isRefusal(error) ? statusOf(error.code) : Promise.reject(error)),
      ),
    ["disabled", "nobody"],
  ),
);

test("pages: a disabled user and a stranger have no sign-in, and so reach none of those", async () => {
  const { email, signInId } = await newSignedInUser();
  await changeUser(COMMAND_LINE, email, { disabled: true });
  expect([await findSignedInUser(signInId), await findSignedInUser(crypto.randomUUID())]).toEqual([null, null]);
});
