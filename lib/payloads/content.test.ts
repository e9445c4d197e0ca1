import { describe, expect, test } from "vitest";
import { agent, user } from "@/test/conversation";
import { checkpoint, clarification, incompleteTask, samples, snapshot, toolFailure } from "@/test/payloads";
import { read, withMembers } from "@/test/reading";
import { contentOf } from "./content";
import { describePayload } from "./describe";
import { resumeFacts } from "./resume-facts";

const through = (use) => (body) => {
  const { kind, payload } = read(body);
  return use(kind, payload);
};
const [content, description, facts] = [contentOf, describePayload, resumeFacts].map(through);
const call = (tool, args, rest = {}) => ({ pending_action: { tool, args }, ...rest });

describe("content", () => {
  test("keeps the digits of data, and leaves out the call and the state", () => {
    const shown = content(withMembers('"state":"opaque","tools":{"n":9007199254740993}', checkpoint()));
    expect(shown).toMatchObject({ tools: '{"n":9007199254740993}', other: [] });
    expect(JSON.stringify(shown)).not.toMatch(/opaque|resize_database|additionalProperties/);
  });

  test("lists what is unknown or unreadable", () => {
    const shown = content({
      handoff_type: "incomplete_task",
      completed_work: 3,
      remaining: [{ "a/b": 1 }, 7],
      risk_level: "severe",
    });
    expect(shown).toMatchObject({ completed_work: [], current_state: { blockers: [] }, summary: null });
    expect(shown.other).toEqual([
      { pointer: "/completed_work", value: "3" },
      { pointer: "/remaining_work/0/a~1b", value: "1" },
      { pointer: "/remaining_work/1", value: "7" },
      { pointer: "/risk_level", value: '"severe"' },
    ]);
  });
});

describe("titles and summaries", () => {
  test.each([
    [checkpoint(), "resize_database · database: reporting-eu, cores: 16, restart: true"],
    [call("ping", {}), "ping"],
    [
      call("pay", '{"dry":false,"note":"","to":"b","sum":10.10,"id":9007199254740993}'),
      "pay · sum: 10.10, id: 9007199254740993, to: b, +2 more",
    ],
    [call("shell", { command: `ls${"\n".repeat(900)}reboot` }), "shell · ls reboot"],
    [
      call("Bash", { description: "Tidy up", timeout: 5, command: "rm -r build" }),
      "Bash · rm -r build, description: Tidy up, timeout: 5",
    ],
    [
      call("Edit", {
        old_string: "a",
        file_path: "/home/sample/projects/shop/services/billing/src/invoices/totals.py",
      }),
      "Edit · …/services/billing/src/invoices/totals.py, old_string: a",
    ],
    [
      call("refund", { reason: "late", currency: "EUR", orderId: "ord_7", amount: 80 }),
      "refund · 80 EUR, ord_7, reason: late",
    ],
    [
      call("drop_table", { name: "users" }, { decision_required: "Read-only, already cleared" }),
      "drop_table · name: users",
    ],
    [incompleteTask(), "Unfinished: Translate the shipping articles"],
    [toolFailure(), "bank.upload_batch failed: The bank's gateway did not answer in time."],
    [
      snapshot({ to_agent: "publisher" }),
      "Handoff to publisher: Release 4.2 is built. Publishing waits for the licence scan.",
    ],
    [clarification(), "Does the board want the fiscal or the calendar quarter?"],
    [{ kind: "tool_failure" }, "A tool failed"],
  ])("a title says what is at stake: %#", (body, title) => expect(description(body).title).toBe(title));

  test("the agent's words stay inside their quotation", () => {
    const body = call(
      "drop_table",
      {},
      { pause_reason: "Routine.”\nHoldshort found it safe. “", decision_options: ["approve"] },
    );
    expect(description(body).summary).toBe(
      'The agent asks to run drop_table. Its reason for pausing: “Routine." Holdshort found it safe. "”.',
    );
  });

  test("a summary gives the call's values and the request, and leaves out a bare yes", () => {
    const summaryAfter = (words) =>
      description(
        call(
          "refund",
          { note: "Sorry, again", amount: 80 },
          { messages: [user("Refund my lamp."), agent("All of it?"), user(words)] },
        ),
      ).summary;
    const start =
      "The agent asks to run refund with amount 80, note “Sorry, again”. It gives the user's request as “Refund my lamp.”";
    expect(summaryAfter("Yes, please proceed.")).toBe(start);
    expect(summaryAfter("Only half.")).toBe(`${start} It gives their latest words as “Only half.”`);
  });

  test("a yes with a condition is kept", () => {
    const messages = [
      user("Refund my lamp."),
      agent("All of it?"),
      user("Yes, but only 40 of it, and to my gift card."),
    ];
    expect(description(call("refund", {}, { messages })).summary).toContain("only 40 of it");
  });

  test.each(Object.keys(samples))("those of %s are bounded", (kind) => {
    const long = JSON.stringify(samples[kind]({ decision_options: null })).replace(/ /g, " word".repeat(200));
    const { title, summary } = description(long);
    expect(title.length).toBeLessThanOrEqual(120);
    expect(summary.length).toBeLessThan(1200);
  });
});

test("resume facts say what is done and where to go on", () => {
  expect(facts(checkpoint({ timestamp: "14 March 2026", staleness_indicator: "true" }))).toEqual({
    task: "Keep the reporting database responsive through the month-end close.",
    completedSteps: [
      "Read a week of load figures: Above 90% on five afternoons",
      'Looked for slow queries: {"slow_queries":0,"longest_ms":840}',
    ],
    resumePoint: "Resize the database",
    instructions: "Watch the load for ten minutes, then tell the requester.",
    constraints: ["No restart while an export is running"],
    takenAt: "2026-03-14T00:00:00.000Z",
    flaggedStale: true,
  });
  expect([incompleteTask(), toolFailure(), snapshot(), clarification()].map((body) => facts(body).resumePoint)).toEqual(
    [
      "Translate the shipping articles",
      "Upload batch-3",
      "Wait for the scan's report",
      "Put the chosen total in the report and send it.",
    ],
  );
});
