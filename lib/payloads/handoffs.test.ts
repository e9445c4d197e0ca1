import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseStored } from "@/lib/base/json/parse";
import { stringifyJson } from "@/lib/base/json/stringify";
import { MAX_ITEMS, MAX_WARNINGS } from "@/lib/payloads/fields/findings";
import { jsonText } from "@/test/arbitraries";
import { clarification, incompleteTask, RAW_KINDS, rawContext, samples, snapshot, toolFailure } from "@/test/payloads";
import { read, refusalOf, withMembers } from "@/test/reading";
import { contentOf } from "./content";
import { describePayload } from "./describe";
import { resumeFacts } from "./resume-facts";
import { payloadSchemas } from "./schemas";

const leavesOf = (value) => (typeof value === "object" && value ? Object.values(value).flatMap(leavesOf) : [value]);

test.each(Object.keys(samples))("a proper %s is stored as it is, and fits its documented schema", (kind) => {
  const reading = read(samples[kind]());
  expect(reading).toMatchObject({ kind, degraded: false, warnings: [], fromRaw: false });
  expect(leavesOf(reading.plain)).toEqual(leavesOf(samples[kind]()));
  expect(payloadSchemas[kind].safeParse(reading.plain).error).toBeUndefined();
});

describe("lenient reading", () => {
  test("names, enums, numbers, lists and dates are normalised, and data and unknown fields are not", () => {
    const data = { camelCase: "HIGH", list: "[1]", when: "14 March 2026" };
    const { plain, warnings } = read(
      snapshot({
        timestamp: "14 March 2026 09:30 UTC",
        active_goals: '[{"goalId":"g","Status":"In Progress","priority":"2","blockedBy":null,"myField":"X"}]',
        partial_results: { id: 1, data, needsVerification: "False" },
        pending_actions: null,
        unresolved_dependencies: [],
        errors_and_warnings: "The scanner is slow",
      }),
    );
    expect(warnings).toEqual([]);
    expect(plain).toMatchObject({
      timestamp: "2026-03-14T09:30:00Z",
      active_goals: [{ goal_id: "g", status: "in_progress", priority: 2, blocked_by: [], myField: "X" }],
      partial_results: [{ result_id: 1, data, needs_verification: false }],
      pending_actions: [],
      errors_and_warnings: [{ message: "The scanner is slow" }],
    });
  });

  test.each([
    [
      {
        handoff_type: "incomplete_task",
        handoff_summary: "S",
        accomplished: ["A"],
        remaining: "B",
        blockers: ["C"],
        resumption_instructions: "D",
        estimated_remaining_effort: "An hour",
      },
      {
        summary: "S",
        completed_work: [{ step: "A" }],
        remaining_work: [{ step: "B" }],
        current_state: { blockers: ["C"] },
        resume_instructions: "D",
      },
    ],
    [
      {
        handoff_type: "TOOL_FAILURE",
        operator_actions: ["A"],
        diagnostic_context: { failed_tool: "t", error_summary: "E", host: "h" },
      },
      {
        handoff_type: "tool_failure",
        failed_tool: { name: "t", error_summary: "E" },
        operator_actions: { immediate_actions: ["A"] },
        diagnostic_context: { host: "h" },
      },
    ],
    [
      {
        kind: "clarification",
        clarification_needed: true,
        specific_question: "Q",
        what_was_attempted: "A",
        failure_point: "F",
        context_for_reviewer: "C",
      },
      {
        clarification_needed: { question: "Q", context_for_question: "C" },
        attempts_made: [{ strategy: "A" }],
        blocking_error: { error_location: "F" },
      },
    ],
    [
      { kind: "clarification", clarification_needed: "A period is missing", specific_question: "Q" },
      { clarification_needed: { question: "Q", remark: "A period is missing" } },
    ],
    [
      {
        kind: "snapshot",
        active_goals: [],
        partial_results: [],
        pending_tool_calls: [{ id: "a" }],
        session_metadata: { sessionId: "s" },
      },
      { session_id: "s", pending_actions: [{ action_id: "a" }], session_metadata: { sessionId: "s" } },
    ],
  ])("the flat spelling is put in its place: %#", (body, plain) => {
    expect(read(body)).toMatchObject({ warnings: [], plain });
  });

  test("two descriptions that differ are both kept", () => {
    const { plain, degraded } = read(incompleteTask({ handoff_summary: "Another", blockers: ["More"] }));
    expect({ degraded, ...plain }).toMatchObject({
      degraded: false,
      ...incompleteTask(),
      handoff_summary: "Another",
      blockers: ["More"],
    });
  });
});

describe("a degraded handoff", () => {
  test.each([
    [incompleteTask({ completed_work: 3 }), "/completed_work"],
    [incompleteTask({ remaining_work: '[{"step": "cut o' }), "/remaining_work"],
    [incompleteTask({ remaining_work: Array(MAX_ITEMS).fill("A step") }), "/remaining_work"],
    [incompleteTask({ resume_instructions: " " }), "/resume_instructions"],
    [toolFailure({ operator_actions: [] }), "/operator_actions"],
    [toolFailure({ failed_tool: { name: "t" } }), "/failed_tool/error_summary"],
    [toolFailure({ severity: "awful" }), "/severity"],
    [clarification({ clarification_needed: {} }), "/clarification_needed/question"],
    [snapshot({ unresolved_dependencies: undefined }), "/unresolved_dependencies"],
    [snapshot({ partial_results: [{ result_id: "r", confidence: 70 }] }), "/partial_results/0/confidence"],
    [snapshot({ partial_results: [{ description: "No id" }] }), "/partial_results/0/result_id"],
    [withMembers('"extra":{"n":1,"n":2}', snapshot()), "/extra/n"],
    [withMembers('"state":{"private":1,"private":2}', snapshot()), "/state"],
  ])("says where it is broken: %#", (body, pointer) => {
    expect(read(body)).toMatchObject({ degraded: true, pointers: [pointer] });
  });

  test.each([
    [(body) => body.active_goals[2].blocked_by.push("ghost"), "/active_goals/2/blocked_by/1", "ghost"],
    [(body) => body.pending_actions[0].depends_on.push("scan"), "/pending_actions/0/depends_on/0", "scan"],
    [(body) => body.active_goals.pop(), "/unresolved_dependencies/0/blocking_goals/0", "publish"],
    [
      (body) => body.errors_and_warnings.push({ related_action_id: 99 }),
      "/errors_and_warnings/1/related_action_id",
      "99",
    ],
    [(body) => body.partial_results.push({ result_id: "notes" }), "/partial_results/1/result_id", "notes"],
  ])("names a snapshot's dangling or repeated id: %#", (damage, pointer, id) => {
    const body = snapshot();
    damage(body);
    expect(read(body)).toMatchObject({
      warnings: [{ pointer, detail: expect.stringContaining(id) }],
      allowedDecisions: ["requeue", "reject"],
    });
  });

  test("has a bounded number of warnings", () => {
    const { warnings } = read(incompleteTask({ completed_work: Array(1000).fill(true) }));
    expect(warnings).toHaveLength(MAX_WARNINGS + 1);
    expect(warnings.at(-1).detail).toBe("And 950 more");
  });
});

describe("raw context", () => {
  test.each(RAW_KINDS)("builds a sound %s that has every fact", (kind) => {
    const body = rawContext(kind, { task_id: "beside" });
    const expected = { ...body.raw, group_id: "inside", odd_fact: "kept" };
    body.raw = { ...expected, state: "opaque" };
    const {
      plain: { raw, ...built },
      ...reading
    } = read(body);
    expect(reading).toMatchObject({
      fromRaw: true,
      warnings: [],
      state: "opaque",
      envelope: { taskId: "beside", groupId: "inside" },
    });
    expect(raw).toEqual(expected);
    expect(leavesOf(built)).toEqual(expect.arrayContaining(leavesOf(expected)));
    expect(read(built)).toMatchObject({ fromRaw: false, warnings: [] });
    expect(payloadSchemas.raw.safeParse(body).error).toBeUndefined();
  });

  test("gives a clarification its choices, and a snapshot its session", () => {
    expect(read(rawContext("clarification")).options.map(({ id }) => id)).toEqual([
      "Fiscal quarter",
      "Calendar quarter",
    ]);
    expect(read(rawContext("snapshot")).envelope.sessionId).toBe("release-4.2");
  });

  test.each([
    ["timeout", "ETIMEDOUT", "can be reached"],
    [null, { message: "HTTP 403" }, "credentials"],
    ["malformed_response", "No field named total", "reply"],
  ])("suggests what fits the error %s", (error_type, error_message, advice) => {
    const { plain, warnings } = read({ kind: "tool_failure", raw: { tool_name: "t", error_type, error_message } });
    expect([plain.operator_actions.immediate_actions[0], warnings]).toEqual([expect.stringContaining(advice), []]);
  });

  test("is checked like any other handoff", () => {
    const raw = { active_goals: [{ goal_id: "a", blocked_by: ["ghost"] }] };
    expect(read({ kind: "snapshot", raw }).pointers).toEqual(["/active_goals/0/blocked_by/0"]);
    expect(read({ kind: "snapshot", raw: {} }).pointers).toEqual(["/raw"]);
    expect(read({ kind: "snapshot", raw: "a log" })).toMatchObject({ degraded: true, fromRaw: false });
  });

  test("is only an unknown field in a handoff that is written out", () => {
    expect(read(toolFailure({ raw: { status: 500 } }))).toMatchObject({ fromRaw: false, warnings: [] });
  });
});

test("a handoff's digest leaves out times and trace ids, and nothing else", () => {
  const digestOf = (rest, at = "2026-06-15T08:00:00Z") =>
    read(toolFailure({ retry_context: { retry_log: [{ at, error: "E" }] }, ...rest })).contentDigest;
  const retry = {
    timestamp: "2026-06-16",
    trace_url: "https://example.com/2",
    correlationId: "c",
    handoff_type: "TOOL_FAILURE",
  };
  expect(digestOf(retry, "2026-06-15T09:00:00Z")).toBe(digestOf({}));
  expect(digestOf({ severity: "low" })).not.toBe(digestOf({}));
  expect(digestOf({}, "the gateway")).not.toBe(digestOf({}));
});

test("any mutation of a payload is refused, or is read, described and shown", () => {
  const bodies = [...Object.values(samples).map((sample) => sample()), ...RAW_KINDS.map((kind) => rawContext(kind))];
  const slotsOf = (value) =>
    value instanceof Map || Array.isArray(value)
      ? [...value.entries()].flatMap(([key, item]) => [[value, key], ...slotsOf(item)])
      : [];
  const mutation = fc.tuple(fc.nat(), fc.constantFrom("replace", "quote", "wrap", "remove", "shout"), jsonText);
  const property = fc.property(fc.constantFrom(...bodies), fc.array(mutation, { maxLength: 5 }), (body, mutations) => {
    const tree = parseStored(JSON.stringify(body));
    for (const [index, how, text] of mutations) {
      const slots = slotsOf(tree);
      const [parent, key] = slots[index % slots.length] ?? [tree, "kind"];
      const old = (parent instanceof Map ? parent.get(key) : parent[key]) ?? null;
      const value = { replace: parseStored(text), quote: stringifyJson(old), wrap: [old], remove: null, shout: old }[
        how
      ];
      if (Array.isArray(parent)) parent[key] = value;
      else if (parent.delete(key) && how !== "remove") parent.set(how === "shout" ? key.toUpperCase() : key, value);
    }
    const text = stringifyJson(tree);
    const refusal = refusalOf(text);
    if (refusal) return void expect(body.pending_action ? "unknown_kind" : refusal.code).toBe("unknown_kind");

    const { kind, payload, allowedDecisions, degraded, fromRaw } = read(text);
    expect(allowedDecisions).toContain("reject");
    expect(describePayload(kind, payload).title).toMatch(/^.{1,120}$/s);
    expect(resumeFacts(kind, payload).completedSteps).toBeInstanceOf(Array);
    const content = contentOf(kind, payload);
    expect(JSON.parse(JSON.stringify(content))).toEqual(content);
    if (!degraded && !fromRaw) expect(read(stringifyJson(payload)).payload).toEqual(payload);
  });
  fc.assert(property, { seed: 2, numRuns: 600 });
});
