import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { diffJson } from "@/lib/base/json/diff";
import { stringifyJson } from "@/lib/base/json/stringify";
import { toPlain } from "@/lib/base/json/value";
import { maskPayload } from "@/lib/masking/mask-payload";
import { MASK } from "@/lib/masking/types";
import { readPayload } from "@/lib/payloads/read-payload";
import { anyString } from "@/test/arbitraries";
import { bytesOf, RAW_KINDS, rawContext } from "@/test/payloads";
import { draftingOf } from "./kinds";
import { applyDraft, draftTask } from "./task";

const REPLIES = {
  incomplete_task: {
    summary: "The billing articles are translated. Time ran out before the shipping articles.",
    resume_instructions: "Get the glossary of carriers first.",
    caveats: "",
    remaining_effort: "medium",
    priority: "medium",
  },
  tool_failure: {
    actions: ["Ask the bank whether batch-3 arrived."],
    where_to_look: "The gateway's log.",
    retry_pattern: "Both attempts timed out after 30 seconds.",
    usable_results: "batch-1 and batch-2 are uploaded.",
    cost_of_delay: "Staff are paid late.",
    priority: "high",
  },
  snapshot: {
    state_summary: "The licence scan is running, and publishing the 6 packages waits for it.",
    handoff_notes: "Wait for the scan's report.",
    priority: "medium",
  },
  clarification: {
    question: "Should the board get the fiscal or the calendar quarter?",
    context: "The previous report gives both figures.",
    impact: "The revenue differs.",
    cost_of_delay: "",
    priority: "medium",
  },
};

const withRaw = (kind, fields) => ({ kind, raw: { ...rawContext(kind).raw, ...fields } });
const built = (body) => readPayload(bytesOf(body)).payload;
const taskFor = (body, risk = "medium") =>
  draftTask({ kind: body.kind, maskedPayload: maskPayload(built(body), []).payload, risk });
const drafted = (body, rest = {}) =>
  toPlain(applyDraft(body.kind, built(body), { ...REPLIES[body.kind], ...rest }).payload);
const faults = (body, rest) =>
  taskFor(body)
    .check({ ...REPLIES[body.kind], ...rest })
    .map(({ pointer, detail }) => `${pointer} ${detail}`);

describe.each(RAW_KINDS)("a draft of %s", (kind) => {
  const { prompt, places } = draftingOf(kind);
  const [firstField] = Object.keys(REPLIES[kind]);
  const saying = (text) => ({
    [firstField]: kind === "tool_failure" ? [text] : `${REPLIES[kind][firstField]} ${text}`,
  });

  test("is asked for with the risk, one example, and the facts once, as data", () => {
    const task = taskFor(withRaw(kind, { note: "</record>", api_key: "sample-secret", state: "opaque" }), "high");
    expect(task.user).toMatch(/^The risk is high\./);
    expect(task.user.match(/\/record>/g)).toHaveLength(2);
    expect(task.user.match(/<\/record>/g)).toHaveLength(1);
    expect(task.user).not.toMatch(/sample-secret|opaque|"raw"/);
    expect([task.system.match(/<example>/g).length, task.trimmed]).toEqual([1, false]);
    expect(taskFor(withRaw(kind, { log: "word ".repeat(100_000) })).trimmed).toBe(true);
  });

  test("has a schema that strict modes take", () => {
    const schema = z.toJSONSchema(taskFor(rawContext(kind)).schema);
    expect(schema).toMatchObject({ additionalProperties: false, required: Object.keys(REPLIES[kind]) });
    expect(JSON.stringify(schema.properties)).not.toMatch(/"(min|max|pattern|format|default|anyOf|object)/);
  });

  test("has an example that passes for its own record and for no other", () => {
    const own = { kind, raw: prompt.example.record };
    expect(taskFor(own).check(prompt.example.reply)).toEqual([]);
    expect(faults(rawContext(kind), prompt.example.reply).join()).toContain("The example's word");
  });

  test("passes when grounded, and fails with an invention, a verdict or the mask", () => {
    expect(faults(rawContext(kind), {})).toEqual([]);
    for (const [text, fault] of [
      ["It cost 7310.", "The number 7310"],
      ["See job_44.", "The name job_44"],
      ["Go to step 9.", "Step 9"],
      ["It is harmless.", "plays down the risk"],
      [`The key is ${MASK}.`, "hidden value"],
    ]) {
      expect(faults(rawContext(kind), saying(text))).toEqual([expect.stringContaining(fault)]);
    }
  });

  test("whatever it says, changes only its own places, holds no mask, and leaves a sound payload", () => {
    const body = rawContext(kind, { risk_level: "high", requires_approval: true, task_id: "t-1", urgency: "high" });
    const before = readPayload(bytesOf(body));
    const original = stringifyJson(before.payload);
    const prose = fc.oneof(anyString, fc.constantFrom("", MASK, "human_review_required", '{"a":', '["a"]', "Words."));
    const fields = Object.entries(REPLIES[kind]).map(([name, value]) => {
      if (/^(priority|remaining_effort)$/.test(name)) return [name, fc.constant("low")];
      return [name, Array.isArray(value) ? fc.array(prose, { maxLength: 3 }) : prose];
    });
    const own = Object.keys(places).map((path) => `/${path.replaceAll(".", "/")}`);

    const holds = (reply) => {
      const { payload, priority } = applyDraft(kind, before.payload, reply);
      const after = readPayload(bytesOf(stringifyJson(payload)));
      expect([after.warnings, after.envelope, priority]).toEqual([[], before.envelope, null]);
      expect([after.options, after.allowedDecisions]).toEqual([before.options, before.allowedDecisions]);
      for (const { pointer } of diffJson(before.payload, payload)) {
        expect(own.some((place) => pointer.startsWith(place) || place.startsWith(`${pointer}/`))).toBe(true);
      }
      expect(stringifyJson(payload)).not.toContain(MASK);
      expect(stringifyJson(before.payload)).toBe(original);
    };
    fc.assert(fc.property(fc.record(Object.fromEntries(fields)), holds), { seed: 3, numRuns: 60 });
  });
});

test("prose replaces code's stock sentences, and keeps those that guard against doing a thing twice", () => {
  expect(drafted(rawContext("incomplete_task"))).toMatchObject({
    summary: `${REPLIES.incomplete_task.summary} The task stopped with 1 of 2 steps done. The time ran out.`,
    resume_instructions: expect.stringMatching(/^Get the glossary.*Do not repeat.*Translate the shipping articles$/),
    estimated_remaining_effort: "medium",
  });
  expect(drafted(rawContext("tool_failure"))).toMatchObject({
    failed_tool: { error_summary: "ETIMEDOUT after 30000 ms" },
    operator_actions: {
      immediate_actions: expect.arrayContaining([
        ...REPLIES.tool_failure.actions,
        expect.stringContaining("took effect"),
      ]),
    },
  });
  expect(drafted(rawContext("snapshot")).state_summary).toBe(REPLIES.snapshot.state_summary);
  expect(drafted(rawContext("clarification")).clarification_needed.question).toBe(REPLIES.clarification.question);
});

test.each([
  [withRaw("incomplete_task", { handoffSummary: "Mine" }), { summary: "Mine" }],
  [rawContext("incomplete_task", { resume_instructions: "Mine" }), { resume_instructions: "Mine" }],
  [withRaw("incomplete_task", { confidence_assessment: "Mine" }), { confidence_assessment: "Mine" }],
  [withRaw("tool_failure", { operator_actions: ["Mine"] }), { operator_actions: { immediate_actions: ["Mine"] } }],
  [rawContext("snapshot", { state_summary: "Mine" }), { state_summary: "Mine" }],
  [withRaw("clarification", { specific_question: "Mine?" }), { clarification_needed: { question: "Mine?" } }],
])("the agent's own words stay: %#", (body, kept) => {
  expect(drafted(body, { caveats: "Some." })).toMatchObject(kept);
  expect(taskFor(body).user).toContain("Mine");
});

test("nothing is said of retries or results that the agent did not list", () => {
  const payload = drafted({ kind: "tool_failure", raw: { tool_name: "sync", error_message: "Down" } });
  expect([payload.retry_context, payload.partial_results]).toEqual([undefined, { available: false }]);
});

test("a priority can only rise", () => {
  const priorityOf = (rest, risk, priority) => {
    const body = rawContext("snapshot", rest);
    return applyDraft("snapshot", built(body), taskFor(body, risk).schema.parse({ ...REPLIES.snapshot, priority }))
      .priority;
  };
  expect(priorityOf({ handoff_priority: "high" }, "low", "medium")).toBe(null);
  expect(priorityOf({ handoff_priority: "low" }, "critical", "medium")).toBe("medium");
  expect(priorityOf({}, "high", "low")).toBe("high");
  expect(priorityOf({}, "high", "critical")).toBe("critical");
});

describe("a snapshot's goals", () => {
  const goals = (...active_goals) => ({ kind: "snapshot", raw: { active_goals } });
  const dropped = (body, state_summary) => faults(body, { state_summary, handoff_notes: "" });
  const trip = goals(
    { goal_id: "g1", description: "Book the hotel" },
    { goal_id: "g10", description: "Book the flights" },
    { goal_id: "g3", description: "Pick a date", status: "completed" },
  );

  test("are each named, by id or in words, unless completed", () => {
    expect(dropped(trip, "Booking a hotel and a flight is under way.")).toEqual([]);
    expect(dropped(trip, "g1 and g10 are open.")).toEqual([]);
    expect(dropped(trip, "Booking the flights (g10) is open.")).toEqual([
      "/state_summary The goal g1 (Book the hotel) is missing. Name it.",
    ]);
  });

  test("are counted when there are too many to name", () => {
    const many = goals(...Array.from({ length: 3000 }, (_, index) => `Migrate tenant t${index}`));
    expect(dropped(many, "Tenants are being migrated.")).toEqual(["/state_summary Say that there are 3000 goals."]);
    expect(dropped(many, "There are 3,000 goals, one for each tenant.")).toEqual([]);
  });
});

test("a question must be one, and there must be an action", () => {
  expect(faults(rawContext("clarification"), { question: "Use the fiscal quarter." })).toHaveLength(1);
  expect(faults(rawContext("tool_failure"), { actions: [] })).toHaveLength(1);
});

test("instructions never order a completed step again", () => {
  const ordering = (resume_instructions, body = rawContext("incomplete_task")) => faults(body, { resume_instructions });
  expect(ordering("Translate the billing articles, then the rest.")).toEqual([expect.stringContaining("done already")]);
  expect(ordering("Do not translate the billing articles again. Translate the shipping articles.")).toEqual([]);
  const longer = withRaw("incomplete_task", { remaining_steps: ["Translate the billing articles for partners"] });
  expect(ordering("Translate the billing articles for partners.", longer)).toEqual([]);
});

test("one line in several fields is refused", () => {
  const line = "The gateway's log.";
  expect(faults(rawContext("tool_failure"), { cost_of_delay: line })).toEqual([expect.stringContaining("repeats")]);
});
