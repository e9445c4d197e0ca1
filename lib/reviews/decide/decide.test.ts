import { expect, test } from "vitest";
import { readBody } from "@/lib/reviews/queries/read-body";
import { readState } from "@/lib/reviews/queries/read-state";
import { withApi } from "@/test/api";
import { call, callText, ok, refusal } from "@/test/client";
import { checkpoint, clarification, incompleteTask, toolFailure } from "@/test/payloads";
import { previewEdit } from "./preview-edit";

const t = withApi();
const pointers = (reply) => reply.json.errors.map(({ pointer }) => pointer);

test("a repeat of the winning decision succeeds, and any other learns who decided", async () => {
  const review = await t.agent.create(checkpoint());
  for (const _ of [1, 2]) ok(await t.operator.decide(review, "approve", { note: "Fine" }));
  const others = [
    await t.operator.decide(review, "reject"),
    await t.operator.decide(review, "approve", { note: "Another note" }),
    await t.manager.decide(review, "approve", { note: "Fine" }),
  ];
  for (const reply of others) {
    expect(refusal(reply)).toBe("409 already_decided");
    expect(reply.json.detail).toContain(`approved by ${t.operator.email}`);
    expect(reply.json.review.decision.note).toBe("Fine");
  }
  expect(await t.actions(review)).toEqual(["created", "approved"]);
});

test("a delayed copy of a decision does not undo its revocation", async () => {
  const review = await t.agent.create(checkpoint());
  ok(await t.operator.decide(review, "approve"));
  ok(await t.manager.act(review, "revoke"));
  expect(refusal(await t.operator.decide(review, "approve"))).toBe("409 version_conflict");
});

test.each([
  [{ type: "approve", argumnets: {} }, "invalid_request", "/argumnets"],
  [{ type: "approve", arguments: { cores: 4 } }, "invalid_request", "/arguments"],
  [{ type: "approve", version: undefined }, "invalid_request", "/version"],
  [{ type: "ignore" }, "invalid_request", "/type"],
  [{ type: "edit" }, "invalid_request", "/arguments"],
  [{ type: "edit", arguments: [1] }, "invalid_arguments", "/arguments"],
  [{ type: "edit", arguments: '{"cores": 4' }, "invalid_arguments", "/arguments"],
  [{ type: "edit", arguments: { database: "a", cores: 1 } }, "invalid_arguments", "/arguments/cores"],
  [{ type: "answer", answer: "  " }, "invalid_request", "/answer"],
  [{ type: "answer", option: "tomorrow" }, "invalid_request", "/option"],
  [{ type: "requeue", context: "Again" }, "decision_not_allowed", "/type"],
  [{ type: "reject", note: "x".repeat(100_001) }, "invalid_request", "/note"],
])("refuses bad decision %# at its field, and changes nothing", async (fields, code, pointer) => {
  const review = await t.agent.create(checkpoint());
  const reply = await t.operator.decide(review, fields.type, fields);
  expect([refusal(reply), pointers(reply)]).toEqual([`422 ${code}`, [pointer]]);
  expect(await t.actions(review)).toEqual(["created"]);
});

test("an edit with a repeated key is refused", async () => {
  const review = await t.agent.create(call("pay", { n: 1 }));
  expect(refusal(await t.operator.edit(review, '{"n":1,"n":900}'))).toBe("422 invalid_arguments");
});

test("the agent's options limit the decisions, but reject is always offered", async () => {
  const review = await t.agent.create(call("pay", { n: 1 }, { decision_options: ["approve"] }));
  expect(review.allowed_decisions).toEqual(["approve", "reject"]);
  expect(refusal(await t.operator.decide(review, "edit", { arguments: { n: 2 } }))).toBe("422 decision_not_allowed");
  ok(await t.operator.decide(review, "reject"));
});

test.each([
  ["approve", checkpoint({ risk_level: "high" }), {}],
  ["answer", clarification({ requires_approval: true }), { answer: "Fiscal" }],
  ["requeue", incompleteTask({ escalation_recommendation: "human_review_required" }), { context: "Checked" }],
])("%s needs confirming where the review says so, and reject never does", async (type, body, fields) => {
  const [review, second] = [await t.agent.create(body), await t.agent.create(body)];
  expect(refusal(await t.manager.decide(review, type, { ...fields, confirm: false }))).toBe(
    "422 confirmation_required",
  );
  ok(await t.manager.decide(review, type, { ...fields, confirm: true }));
  expect((await t.history(review))[1].data.confirmed).toBe(true);
  ok(await t.manager.decide(second, "reject"));
});

test("the person for whom the agent acts may reject, but not approve or edit", async () => {
  const review = await t.agent.create(call("pay", { n: 1 }, { requested_by: t.operator.email.toUpperCase() }));
  expect(refusal(await t.operator.decide(review, "approve"))).toBe("403 own_request");
  expect(refusal(await t.operator.decide(review, "edit", { arguments: { n: 2 } }))).toBe("403 own_request");
  expect((await readState(t.operator.actor, review.id)).can).toMatchObject({
    decide: ["reject", "answer"],
    withheld: expect.stringContaining("someone else"),
  });
  ok(await t.operator.decide(review, "reject"));
});

test("agents and auditors change nothing, and an operator reaches only their queues", async () => {
  const review = await t.agent.create(clarification({ approval_authority: "head of finance" }));
  expect(review.queue).toBe("managers");
  const attempts = (client) => [
    client.decide(review, "reject"),
    client.act(review, "revoke"),
    client.act(review, "settle", { status: "failed" }),
  ];
  for (const client of [t.agent, t.auditor]) {
    expect((await Promise.all(attempts(client))).map(refusal)).toEqual(Array(3).fill("403 forbidden"));
  }
  for (const client of [t.operator, t.other]) {
    const reads = ["", "/payload", "/original"].map((part) => client.get(`/reviews/${review.id}${part}`));
    expect((await Promise.all(reads)).map(refusal)).toEqual(Array(3).fill("404 not_found"));
  }
  expect((await Promise.all(attempts(t.operator))).map(refusal)).toEqual(Array(3).fill("404 not_found"));
  for (const read of [readState, readBody]) await expect(read(t.operator.actor, review.id)).rejects.toThrow("no such");
  expect((await readState(t.auditor.actor, review.id)).can.decide).toEqual([]);
  expect(await t.actions(review)).toEqual(["created"]);
});

test("a requeue needs context and a receiver that exists", async () => {
  const review = await t.agent.create(toolFailure());
  expect(pointers(await t.operator.decide(review, "requeue"))).toEqual(["/context"]);
  for (const to_agent of ["nobody", "a\0b"]) {
    expect(pointers(await t.operator.decide(review, "requeue", { context: "Go", to_agent }))).toEqual(["/to_agent"]);
  }
});

test("a preview checks an edit and stores nothing", async () => {
  const schema = { type: "object", properties: { n: { minimum: 3 }, mode: { default: "fast" } } };
  const args = '{"n":5,"dry":false,"tags":[],"zip":"01234","x":null}';
  const review = await t.agent.create(
    `{"pending_action":{"tool":"t","arguments":${args},"input_schema":${JSON.stringify(schema)}}}`,
  );
  const preview = (n) => previewEdit(t.operator.actor, review.id, args.replace("5", n));
  await expect(preview("2")).rejects.toMatchObject({ details: { errors: [{ pointer: "/n" }] } });
  expect((await preview("4")).changes).toEqual([{ pointer: "/n", before: "5", after: "4" }]);
  expect(await t.actions(review)).toEqual(["created"]);
  ok(await t.operator.edit(review, args.replace("5", "4")));
  expect((await t.agent.resume(review)).text).toContain(
    `"tool_call":{"name":"t","arguments":${args.replace("5", "4")}}`,
  );
});

test("a call that was rejected before is marked when it comes again", async () => {
  const first = await t.agent.create(callText("wipe", '{"a":1,"b":2}'));
  ok(await t.operator.decide(first, "reject", { note: "Never" }));
  const marked = async (args) =>
    (await readState(t.operator.actor, (await t.agent.create(callText("wipe", args))).id)).rejected_before;
  expect(await marked('{"b":2,"a":1}')).toMatchObject({ id: first.id, by: t.operator.email, note: "Never" });
  expect(await marked('{"a":1,"b":3}')).toBeNull();
});
