import { describe, expect, test } from "vitest";
import { checkpoint, clarification, incompleteTask, rawContext, snapshot, toolFailure } from "@/test/payloads";
import { read, refusalOf, withMembers } from "@/test/reading";

test("the envelope is read in any spelling", () => {
  const { envelope } = read(
    checkpoint({
      checkpointId: 7,
      SessionID: "run-1",
      "task-id": "t",
      correlation_id: "c",
      group_id: null,
      dedupe_key: "",
      requestedBy: " Sample operator <Operator@Example.com>",
      riskLevel: "HIGH.",
      severity: "Low",
      urgency: "ｍｅｄｉｕｍ",
      requires_approval: "yes",
      timeoutThreshold: "PT15M",
      onTimeout: "Default",
      defaultOption: "Wait for tonight's maintenance window",
    }),
  );
  expect(envelope).toEqual({
    checkpointId: "7",
    sessionId: "run-1",
    taskId: "t",
    correlationId: "c",
    groupId: null,
    dedupeKey: null,
    requestedBy: "operator@example.com",
    toAgent: null,
    risk: "high",
    priority: "medium",
    asksForConfirmation: true,
    approvalAuthority: null,
    timeoutMs: 900_000,
    onTimeout: "default",
    defaultOption: "tonight",
  });
});

test("a gate inside the action counts", () => {
  const pending_action = {
    tool: "t",
    arguments: { risk_level: "low" },
    risk_level: "high",
    preconditions: { row: "1" },
  };
  expect(read({ pending_action })).toMatchObject({
    envelope: { risk: "high" },
    action: { preconditions: [["row", "1"]] },
  });
});

describe("a gate in doubt", () => {
  test.each([
    ['"risk_level":"severe"', "/risk_level", { risk: "high" }],
    ['"risk_level":"low","riskLevel":"critical"', "/riskLevel", { risk: "critical" }],
    ['"risk_level":"high","risk_level":"low"', "/risk_level", { risk: "high" }],
    ['"requires_approval":"maybe"', "/requires_approval", { asksForConfirmation: true }],
    ['"requires_approval":false,"requiresApproval":true', "/requiresApproval", { asksForConfirmation: true }],
    ['"timeout_threshold":0', "/timeout_threshold", { timeoutMs: null }],
    ['"timeout_threshold":"1h","timeoutThreshold":60', "/timeoutThreshold", { timeoutMs: 60_000 }],
    ['"on_timeout":"approve"', "/on_timeout", { onTimeout: "abort" }],
    ['"requested_by":"a@example.com, b@example.com"', "/requested_by", { requestedBy: null }],
    ['"approval_authority":["legal"]', "/approval_authority", { approvalAuthority: "managers" }],
    ['"to_agent":"a","toAgent":"b"', "/toAgent", { toAgent: null }],
    [`"task_id":"${"t".repeat(257)}"`, "/task_id", { taskId: null }],
    ['"session_id":true', "/session_id", { sessionId: null }],
    ['"default_option":"nothing"', "/default_option", { defaultOption: null }],
    ['"state":1,"State":2', "/state", {}],
  ])("refuses a checkpoint and degrades a handoff: %#", (members, pointer, envelope) => {
    expect(refusalOf(withMembers(members, checkpoint()))).toMatchObject({ code: "invalid_payload", pointer });
    const handoff = read(withMembers(members, snapshot()));
    expect(handoff).toMatchObject({ degraded: true, envelope, allowedDecisions: ["requeue", "reject"] });
    expect(handoff.pointers).toContain(pointer);
  });

  test.each(['["row"]', '{"row":null}', '{"row":{"v":1}}', '{"row":"1","row":"2"}'])("preconditions of %s", (text) => {
    expect(refusalOf(withMembers(`"preconditions":${text}`, checkpoint())).pointer).toBe("/preconditions");
  });

  test("between raw context and the fields beside it, the stricter holds", () => {
    const body = rawContext("tool_failure", { risk_level: "low", task_id: "t" });
    body.raw.risk_level = "critical";
    expect(read(body)).toMatchObject({ degraded: true, envelope: { risk: "critical", taskId: "t" } });
  });

  test("a warning never quotes the value", () => {
    expect(JSON.stringify(read(toolFailure({ risk_level: "hunter2", severity: "hunter2" })).warnings)).not.toContain(
      "hunter2",
    );
  });
});

test("an incomplete task can ask for a person in either place", () => {
  const asks = (rest) => read(incompleteTask(rest)).envelope.asksForConfirmation;
  expect(asks({})).toBe(false);
  expect(asks({ escalation_recommendation: "HUMAN_REVIEW_REQUIRED: it is regulated data" })).toBe(true);
  expect(asks({ humanReviewRequired: true })).toBe(true);
});

describe("what is offered", () => {
  test.each([
    [checkpoint, null, "approve edit reject answer", []],
    [checkpoint, ["Approve"], "approve reject", []],
    [checkpoint, '["modify"]', "edit reject", []],
    [checkpoint, ["reject"], "reject", []],
    [checkpoint, [{ id: "approve", label: "Yes" }, "Later", "Later"], "approve reject answer", ["Later"]],
    [checkpoint, [{ id: 1, label: "Later" }], "approve edit reject answer", ["1"]],
    [toolFailure, null, "requeue answer reject", []],
    [toolFailure, ["approve", "reject"], "requeue answer reject", []],
    [incompleteTask, ["requeue", "Skip the rest"], "requeue answer reject", ["Skip the rest"]],
    [snapshot, ["Later"], "approve requeue reject", []],
  ])("follows the kind and decision_options: %#", (sample, decision_options, allowed, ids) => {
    const reading = read(sample({ decision_options }));
    expect(reading.allowedDecisions.join(" ")).toBe(allowed);
    expect(reading.options.map(({ id }) => id)).toEqual(ids);
  });

  test.each([[7], [[true]], [[{}]], [Array(101).fill("a")], [["a", { id: "a", label: "b" }]]])(
    "unreadable options refuse a checkpoint: %#",
    (decision_options) => expect(refusalOf(checkpoint({ decision_options })).pointer).toMatch(/^\/decision_options/),
  );

  test("a candidate is an alternative whatever it says, and a long one gets a short id", () => {
    const long = "x".repeat(300);
    const { options, allowedDecisions } = read(
      clarification({ clarification_needed: { question: "Which?", candidate_interpretations: ["approve", long] } }),
    );
    expect(allowedDecisions).toEqual(["answer", "reject"]);
    expect(options).toEqual([
      { id: "approve", label: "approve" },
      { id: expect.stringMatching(/^\w{16}$/), label: long },
    ]);
  });

  test.each([
    checkpoint({ on_timeout: "default" }),
    checkpoint({ on_timeout: "default", default_option: "approve" }),
    clarification({ on_timeout: "default", default_option: "Neither" }),
    snapshot({ on_timeout: "default", default_option: "Later", decision_options: ["Later"] }),
  ])("a default must be an alternative: %#", (body) => {
    expect(refusalOf(body)).toMatchObject({ code: "invalid_payload", pointer: "/default_option" });
  });
});
