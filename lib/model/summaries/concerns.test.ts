import { beforeAll, expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { readCalls } from "@/lib/reviews/bulk/read-calls";
import { call } from "@/test/client";
import { lookUp, user } from "@/test/conversation";
import { withModel } from "@/test/model";
import { summaryFor } from "@/test/model-replies";
import { startModelServer } from "@/test/model-server";
import { rawContext } from "@/test/payloads";

const server = await startModelServer();
const world = withModel(server);
const guidance = "Refund only within 30 days of delivery.\nWrite in a friendly tone.";
beforeAll(() => applyPolicy(COMMAND_LINE, JSON.stringify({ rules: [{ name: "all", effect: "review", guidance }] })));

const messages = [
  user("Please refund 450 for my lamp."),
  ...lookUp("get_order", { id: "ord_7" }, { days_since_delivery: 45 }),
];

async function summarized(concerns, parts = {}, rest = {}) {
  server.script = (request) => ({ write: { ...summaryFor(request), ...parts, concerns } });
  return world.settled(
    await world.agent.create(call("issue_refund", { id: "ord_7", amount: 4500 }, { messages, ...rest })),
  );
}

test("a concern is kept with the source's own words and their place, and decides nothing", async () => {
  const review = await summarized([
    { quote: "only within 30 days of Delivery", concern: "It was delivered 45 days ago." },
    { quote: "refund 450 for", concern: "The user asked for less." },
    { quote: '"days_since_delivery": 45', concern: "That is late." },
  ]);
  expect(server.requests[0].text).toContain("| Refund only within 30 days of delivery.");
  expect(review).toMatchObject({ status: "pending", risk: "medium", version: 1 });
  expect(review.summary.concerns).toMatchObject([
    {
      source: { in: "guidance", name: "all" },
      excerpt: ["Refund ", "only within 30 days of delivery", expect.any(String)],
    },
    { source: { in: "messages", index: 0 } },
    { source: { in: "messages", index: 2 } },
  ]);
  expect(review.summary.text).toContain("Concern: The user asked for less. (“refund 450 for”)");
  expect((await readCalls(world.operator.actor, [review.id]))[0].barred.approve).toContain("concern");
});

test.each([
  { quote: "within 60 days of delivery", concern: "It is late." },
  { quote: "Please refund 45", concern: "It is more." },
  { quote: "the", concern: "It is odd." },
  { quote: "within 30 days", concern: "It is safe to approve." },
])("%j gets a repair, and is then left out while the rest stays", async (bad) => {
  const review = await summarized([bad, { quote: "within 30 days", concern: "It is too late." }]);
  expect(server.requests).toHaveLength(2);
  expect(review.summary).toMatchObject({
    source: "model",
    concerns: [{ text: "It is too late." }],
    unverified_concerns: 1,
  });
});

test("no concern is never written as a pass", async () => {
  expect((await summarized([{ quote: "within 30 days", concern: "No concerns found." }])).summary.text).not.toMatch(
    /concern/i,
  );
  for (const check of ["There are no concerns.", "The call complies with the guidance."]) {
    expect((await summarized([], { check })).summary.source).toBe("template");
  }
});

test("a server that has cut the prompt is noticed", async () => {
  server.script = (request) => ({ write: summaryFor(request), inputTokens: 2048 });
  const long = await world.settled(
    await world.agent.create(call("issue_refund", {}, { context_snapshot: "Noted well. ".repeat(1000) })),
  );
  expect(long.summary.prompt_cut).toBe(true);
  expect((await world.calls(long))[0].errors).toContain("larger context window");
  expect((await world.settled(await world.agent.create(call("issue_refund", {})))).summary.prompt_cut).toBeUndefined();
});

test("a draft gets the guidance too", async () => {
  await world.settled(await world.agent.create(rawContext("tool_failure")));
  expect(server.requests[0].text).toContain("| Write in a friendly tone.");
});
