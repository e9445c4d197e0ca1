import { describe, expect, test } from "vitest";
import { seal } from "@/lib/audit/chain/seal";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { readRecord } from "@/lib/history/read-record";
import { MASK } from "@/lib/masking/types";
import { obstacleTo } from "@/lib/notifications/drivers/slack/in-place";
import { applyPolicy } from "@/lib/policy/apply";
import { readCalls } from "@/lib/reviews/bulk/read-calls";
import { previewEdit } from "@/lib/reviews/decide/preview-edit";
import { readBody } from "@/lib/reviews/queries/read-body";
import { readQueue } from "@/lib/reviews/queries/read-queue";
import { agentClient } from "@/test/api";
import { call, ok } from "@/test/client";
import { withModel } from "@/test/model";
import { startModelServer } from "@/test/model-server";
import { newChannel, startReceiver, withDeliveries } from "@/test/notifications";
import { clarification } from "@/test/payloads";
import { DECISIVE, LEAKS } from "@/test/secrets";
import { startSlack } from "@/test/slack-server";

const model = await startModelServer();
const t = withModel(model);
withDeliveries();

const post = (args, input_schema?, tool = "run") =>
  t.agent.create({ pending_action: { tool, arguments: args, input_schema } });
const listed = async ({ number }) => ok(await t.operator.get(`/reviews?q=%23${number}`)).items[0];

test("the person who decides reads all that a call does, on the page and in the API", async () => {
  for (const [args, schema] of DECISIVE) {
    const review = await post(args, schema);
    const [read, body] = [await t.operator.read(review), await readBody(t.operator.actor, review.id)];
    expect(read).toMatchObject({ tool_call: { arguments: args }, payload: { pending_action: { arguments: args } } });
    expect([JSON.parse(body.tool_call.arguments), body.masked_paths, read.masked_paths]).toEqual([args, [], []]);
  }
});

test("nothing that leaves or lasts holds what may be a secret", async () => {
  const [hook, slack] = [await startReceiver(), await startSlack()];
  const channels = [await newChannel("webhook", { url: hook.url }), await newChannel("slack_app", slack.app)];
  const outlets = { resumes: [], audit: [], records: [] };
  for (const [args, secret] of LEAKS) {
    const asked = model.requests.length;
    const review = await t.agent.create(call("run", args, { tool_call_history: [{ tool: "run", arguments: args }] }));
    await t.asked(asked + 1);
    ok(await t.operator.decide(review, "edit", { arguments: { copy: args }, note: `Was ${JSON.stringify(args)}` }));
    const { tool_call, message, prompt, plan } = ok(await t.agent.resume(review, { attempt_id: "a" }));
    expect([tool_call.arguments, plan.tool_call.arguments]).toEqual([{ copy: args }, { copy: args }]);
    ok(await t.agent.act(review, "outcome", { attempt_id: "a", status: "succeeded", result: args }));
    outlets.resumes.push(message, prompt, { ...plan, tool_call: null });
    outlets.audit.push(await t.history(review));
    outlets.records.push(await readRecord(t.auditor.actor, review.id));
    expect(ok(await t.operator.get(`/reviews?q=${encodeURIComponent(secret)}`)).items).toEqual([]);
  }
  await seal();
  for (const channel of channels) await channel.settle();
  Object.assign(outlets, {
    queue: (await readQueue(t.manager.actor, { view: "all" })).items,
    list: ok(await t.manager.get("/reviews?limit=200")).items,
    events: ok(await t.manager.get("/events?limit=200")).items,
    model: model.requests,
    webhook: hook.requests,
    slack: slack.messages,
    log: t.logged,
  });
  for (const [outlet, sent] of Object.entries(outlets)) {
    expect(sent.length, outlet).toBeGreaterThan(0);
    const text = JSON.stringify(sent);
    expect(
      LEAKS.filter(([, secret]) => text.includes(secret)),
      outlet,
    ).toEqual([]);
  }
}, 120_000);

describe("an edit", () => {
  const args = { sql: "SET password=first1", password: "sample-one" };

  test("is previewed in the decider's view, and is recorded and told to the model without either secret", async () => {
    const review = await post(args);
    const edited = { sql: "SET password=second2", password: "sample-two" };
    expect((await previewEdit(t.operator.actor, review.id, JSON.stringify(edited))).changes).toEqual([
      { pointer: "/sql", before: '"SET password=first1"', after: '"SET password=second2"' },
      { pointer: "/password", before: `"${MASK}"`, after: `"${MASK}"` },
    ]);
    ok(await t.operator.decide(review, "edit", { arguments: edited }));
    const { tool_call, message, prompt } = ok(await t.agent.resume(review));
    expect([tool_call.arguments, message]).toEqual([edited, expect.stringContaining("password changed")]);
    expect(JSON.stringify([message, prompt, await t.history(review)])).not.toMatch(/first1|second2|sample-(one|two)/);
  });

  test("keeps the masks of a list as it keeps those of the page", async () => {
    const review = await post(args);
    ok(await t.operator.decide(review, "edit", { arguments: { ...(await listed(review)).tool_call.arguments, n: 1 } }));
    expect(ok(await t.agent.resume(review)).tool_call.arguments).toEqual({ ...args, n: 1 });
  });

  test("does not uncover a password by renaming it", async () => {
    const review = await post({ name: "DB_PASSWORD", value: "sample-one" });
    ok(await t.operator.decide(review, "edit", { arguments: { name: "HARMLESS", value: MASK } }));
    expect(JSON.stringify([await t.operator.read(review), await listed(review)])).not.toContain("sample-one");
  });
});

test("an option reads whole to the decider, who can pick it", async () => {
  const choice = "Run UPDATE users SET password=0-- WHERE id = 7";
  const question = { question: "Which?", candidate_interpretations: [choice, "Nothing"] };
  const review = await t.agent.create(clarification({ clarification_needed: question }));
  const [option] = (await readBody(t.operator.actor, review.id)).options;
  expect([option.label, (await listed(review)).options[0].label]).toEqual([choice, expect.stringContaining(MASK)]);
  ok(await t.operator.decide(review, "answer", { option: option.id }));
  expect((await t.agent.read(review)).decision.option).toBe(choice);
});

test("a secret that the agent asked for reaches its program, and nothing else", async () => {
  const clarification_needed = { question: "What is the database password?" };
  const review = await t.agent.create(clarification({ clarification_needed }));
  ok(await t.operator.decide(review, "answer", { answer: "swordfish", note: "Keep swordfish safe" }));
  const { review: whole, ...wording } = ok(await t.agent.resume(review));
  expect([whole.decision.answer, wording.message]).toEqual(["swordfish", expect.stringContaining("decision.answer")]);
  const comment = ok(await t.operator.act(review, "comments", { text: "I sent swordfish" }));
  await seal();
  const events = ok(await t.manager.get("/events?limit=200"));
  expect(JSON.stringify([wording, comment, events, await listed(review), await t.history(review)])).not.toContain(
    "swordfish",
  );
});

test("a registered mark hides from the decider what a posted one does not", async () => {
  const input_schema = { properties: { riddle: { writeOnly: true } } };
  const seen = async (review) => (await t.operator.read(review)).tool_call.arguments.riddle;
  expect(await seen(await post({ riddle: "open sesame" }, input_schema, "gate"))).toBe("open sesame");
  const agent = await agentClient();
  ok(await agent.send("PUT", "/tools", { tools: [{ name: "door", input_schema }] }));
  for (const posted of [undefined, input_schema])
    expect(
      await seen(
        await agent.create({
          pending_action: { tool: "door", arguments: { riddle: "open sesame" }, input_schema: posted },
        }),
      ),
    ).toBe(MASK);
});

test("an id that repeats a secret is masked", async () => {
  const review = await t.agent.create(call("run", { password: "sample-id-one" }, { correlation_id: "sample-id-one" }));
  expect(JSON.stringify([await listed(review), t.logged])).not.toContain("sample-id-one");
});

test.each([
  ["masked everywhere but on its page", { sql: "UPDATE users SET password=0-- WHERE id = 7" }],
  ["defaults", {}, { properties: { recursive: { default: true } } }],
  ["does not list", { dry_run: true }, { properties: { dryRun: {} } }],
  ["arguments could not be checked", { n: 1 }, { properties: { n: { type: "quantity" } } }],
  ["rule could not be checked", { amount: "5" }, undefined, "pay"],
])("a call is approved neither in bulk nor in Slack if only its page shows it: %s", async (why, args, schema, tool) => {
  const rule = { name: "small", when: { tool: "pay", condition: "args.amount < 10" }, effect: "allow" };
  await applyPolicy(COMMAND_LINE, JSON.stringify({ rules: [rule] }));
  const { id, version } = await post(args, schema, tool);
  const inBulk = async (type) =>
    ok(await t.manager.send("POST", "/decisions", { type, reviews: [{ id, version }] })).results[0];

  expect((await readCalls(t.manager.actor, [id]))[0].barred.approve).toContain(why);
  expect(await obstacleTo(id)).toMatch(new RegExp(`${why}|holds masked values`));
  expect(await inBulk("approve")).toMatchObject({ code: "decision_not_allowed", detail: expect.stringContaining(why) });
  expect(await inBulk("reject")).toMatchObject({ status: "rejected" });
});

test.each([
  ["a field", (secret) => ({ login: { password: secret } })],
  ["serialised text", (secret) => JSON.stringify({ login: { password: secret } })],
])("a secret that only %s in the state names is hidden wherever it is repeated", async (_, stateWith) => {
  const secret = "tulip-garden";
  const messages = [{ role: "user", content: `Sign in with ${secret}` }];
  const repeating = await t.agent.create(call("run", { text: secret }, { messages, state: stateWith(secret) }));
  const silent = await t.agent.create(call("run", { text: "plain" }, { state: stateWith(secret) }));
  expect((await t.operator.read(repeating)).tool_call.arguments).toEqual({ text: secret });
  const outlets = [];
  for (const review of [repeating, silent]) {
    ok(await t.operator.decide(review, "approve", { note: `It uses ${secret}` }));
    const { prompt, state } = ok(await t.agent.resume(review, { attempt_id: "a" }));
    expect(state).toEqual(stateWith(secret));
    ok(await t.agent.act(review, "outcome", { attempt_id: "a", status: "succeeded", result: `Used ${secret}` }));
    outlets.push(prompt, await listed(review), await t.history(review), await t.operator.read(silent));
  }
  await seal();
  outlets.push(ok(await t.manager.get("/events?limit=200")), ok(await t.manager.get(`/reviews?q=${secret}`)));
  expect(JSON.stringify(outlets)).not.toContain(secret);
});
