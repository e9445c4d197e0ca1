import { randomBytes } from "node:crypto";
import { beforeAll, expect, test, vi } from "vitest";
import { changeUser } from "@/lib/accounts/change-user";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { linkMember } from "@/lib/notifications/channels/slack-members";
import { applyPolicy } from "@/lib/policy/apply";
import { newUser } from "@/test/actors";
import { withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { newChannel, startReceiver, withDeliveries } from "@/test/notifications";
import { clarification } from "@/test/payloads";
import { buttonsOf, sign, startSlack, WORKSPACE, wordsOf } from "@/test/slack-server";
import { api } from "./app";

const t = withApi();
withDeliveries();

const POLICY = `
queues: [{ name: finance, members: [] }]
rules:
  - { name: money, when: { tool: wire }, effect: review, queue: finance }
  - { name: two, when: { tool: deploy }, effect: review, approvals: 2 }`;
beforeAll(() => applyPolicy(COMMAND_LINE, POLICY));

const send = (init) => api.request("/api/v1/slack/interactions", init);

async function newMember(role = "operator") {
  const { email } = await newUser(role);
  const id = `U${randomBytes(4).toString("hex").toUpperCase()}`;
  await linkMember(COMMAND_LINE, { email, workspace_id: WORKSPACE, member_id: id });
  return { id, email };
}

/** A review that has been posted to Slack. */
async function setUp(payload = call("pay", { amount: 5 })) {
  const slack = await startSlack();
  const channel = await newChannel("slack_app", slack.app);
  const review = await t.agent.create(payload);
  await channel.settle();
  const button = (action_id = "approve") => ({ action_id, value: `${review.id}:1` });
  const press = async (member, action, rest) =>
    expect((await send(slack.press(member.id, button(action), rest))).status).toBe(200);
  /** Presses a button, and returns what only that member is told. */
  async function told(member, action, rest) {
    await press(member, action, rest);
    const response = await vi.waitUntil(() => slack.responses.shift(), { timeout: 20_000 });
    expect(response).toMatchObject({ response_type: "ephemeral", replace_original: false });
    return response.text;
  }
  const status = async () => (await t.agent.read(review)).status;
  const ended = () => vi.waitUntil(async () => (await status()) !== "pending", { timeout: 20_000 });
  return { slack, channel, review, button, press, told, status, ended };
}

test.each([
  ["approve", "approved", "run"],
  ["reject", "rejected", "abort"],
])("%s decides once, as the linked user, and updates the message", async (action, done, resumed) => {
  const { slack, channel, review, button, press, ended } = await setUp();
  const member = await newMember();
  expect(buttonsOf(slack.messages[0])).toContainEqual(expect.objectContaining(button(action)));
  await Promise.all([press(member, action), press(member, action)]);
  await ended();
  expect((await t.history(review)).slice(1)).toMatchObject([
    {
      action: `review.${done}`,
      actor: { name: member.email },
      data: { channel: "slack", role: "operator", version: 1 },
    },
  ]);
  await channel.settle();
  expect([wordsOf(slack.messages[0]), buttonsOf(slack.messages[0])]).toEqual([
    expect.stringContaining(`was ${done}`),
    [],
  ]);
  expect(ok(await t.agent.resume(review)).action).toBe(resumed);
});

test("whoever may not decide is told why, alone", async () => {
  const [operator, auditor, disabled, requester] = await Promise.all(
    ["operator", "auditor", "manager", "manager"].map(newMember),
  );
  await changeUser(COMMAND_LINE, disabled.email, { disabled: true });
  const { slack, told, status } = await setUp(call("wire", {}, { requested_by: requester.email }));
  for (const action of ["approve", "reject"]) {
    expect(await told({ id: "U0STRANGER" }, action)).toContain(`workspace ${WORKSPACE}, member U0STRANGER`);
    expect(await told(requester, action, { user: { id: requester.id, team_id: "T0OTHER" } })).toContain("not linked");
    expect(await told(auditor, action)).toContain("auditor role may not");
    expect(await told(disabled, action)).toContain("disabled");
    expect(await told(operator, action)).toContain("not yours to see");
  }
  expect(await told(requester)).toContain("someone else has to approve");
  expect([await status(), slack.messages.length]).toEqual(["pending", 1]);
});

test.each([
  ["masked values", call("login", { password: "sample" })],
  ["too long", call("run", { script: "x".repeat(4000) })],
  ["needs confirming", call("drop", {}, { risk_level: "high" })],
  ["only tool calls", clarification()],
])("a click where there was no button is refused: %s", async (why, payload) => {
  const { told, status } = await setUp(payload);
  const member = await newMember();
  for (const action of ["approve", "reject"]) expect(await told(member, action)).toContain(why);
  expect(await status()).toBe("pending");
});

test("a click counts once a user, only for the version shown, and loses to an earlier decision", async () => {
  const { review, told, status } = await setUp(call("deploy", { to: "staging" }));
  const member = await newMember();
  for (const _ of [1, 2]) expect(await told(member)).toContain("has 1 of 2");
  const edited = ok(await t.manager.edit(review, '{"to":"production"}'));
  expect([await told(member), await status()]).toEqual([expect.stringContaining("has changed"), "pending"]);
  ok(await t.manager.decide(edited, "reject"));
  expect(await told(member)).toContain(`already rejected by ${t.manager.email}`);
});

test("an app decides only the reviews that it posted", async () => {
  const { button, status } = await setUp();
  const other = await startSlack();
  await newChannel("slack_app", other.app);
  await send(other.press((await newMember()).id, button()));
  expect((await other.received(1))[0].body).toContain("was not posted");
  expect(await status()).toBe("pending");
});

test("only a fresh, signed POST decides", async () => {
  const { slack, button, status } = await setUp();
  const request = slack.press((await newMember()).id, button());
  const secret = slack.app.signing_secret;
  const unsigned = [
    { headers: {} },
    { headers: sign("another-sample-secret", request.body) },
    { headers: sign(secret, request.body, Math.floor(Date.now() / 1000) - 3600) },
    { body: request.body.replace("approve", "reject") },
  ];
  for (const change of unsigned) expect((await send({ ...request, ...change })).status).toBe(401);
  expect((await api.request(`/api/v1/slack/interactions?${request.body}`, { headers: request.headers })).status).toBe(
    404,
  );
  for (const body of ["ssl_check=1", "payload=%7B", 'payload={"type":"shortcut"}']) {
    expect((await send({ method: "POST", body, headers: sign(secret, body) })).status).toBe(200);
  }
  expect([await status(), slack.responses]).toEqual(["pending", []]);
});

test("a response URL on another host is not used", async () => {
  const { press } = await setUp();
  const elsewhere = await startReceiver();
  await press({ id: "U0STRANGER" }, "approve", { response_url: `${elsewhere.url}/actions/1` });
  await vi.waitUntil(() => JSON.stringify(t.logged).includes("slack.foreign_response_url"), { timeout: 20_000 });
  expect(elsewhere.requests).toEqual([]);
});

test("Slack is answered while the review is locked, and the click counts afterwards", async () => {
  const { review, press, status, ended } = await setUp();
  const member = await newMember();
  await runtime().db.$client.begin(async (sql) => {
    await sql`select from reviews where id = ${review.id} for update`;
    await press(member);
  });
  await ended();
  expect(await status()).toBe("decided");
});

test("a call whose page shows more has no buttons, and a click on one decides nothing", async () => {
  const input_schema = { properties: { recursive: { default: true } } };
  const { slack, told, status } = await setUp({ pending_action: { tool: "remove", arguments: {}, input_schema } });
  expect([buttonsOf(slack.messages[0]), wordsOf(slack.messages[0])]).toEqual([[], expect.stringContaining("defaults")]);
  expect(await told(await newMember(), "approve")).toContain("defaults");
  expect(await status()).toBe("pending");
});

test("a colleague's comment that came after the message sends an approver to the page", async () => {
  const { review, told, status } = await setUp();
  ok(await t.manager.act(review, "comments", { text: "Not yet" }));
  expect(await told(await newMember(), "approve")).toContain(`it has a comment by ${t.manager.email}`);
  expect(await status()).toBe("pending");
});
