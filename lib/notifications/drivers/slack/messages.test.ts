import fc from "fast-check";
import { expect, test } from "vitest";
import { getReview } from "@/lib/reviews/queries/get";
import { withApi } from "@/test/api";
import { call, callText } from "@/test/client";
import { clarification, incompleteTask, snapshot, toolFailure } from "@/test/payloads";
import { buttonsOf, faultIn, textsOf, wordsOf } from "@/test/slack-server";
import { offerFor } from "./in-place";
import { digestMessage, followUpMessage, reviewMessage } from "./messages";

const t = withApi();

const reviewOf = async (payload) => getReview(t.manager.actor, (await t.agent.create(payload)).id);
async function messageOf(payload) {
  const review = await reviewOf(payload);
  return reviewMessage(review, { buttons: await offerFor(review.id) });
}
const callIn = (message) => textsOf(message).find(({ type }) => type === "text").text;

test("the call leads, with every digit and its keys in order", async () => {
  const message = await messageOf(callText("refund", '{"zz":9007199254740993,"2":10.10}'));
  expect(message.blocks[1].type).toBe("rich_text");
  expect(callIn(message)).toBe('refund {\n  "zz": 9007199254740993,\n  "2": 10.10\n}');
  expect(buttonsOf(message).map(({ action_id }) => action_id)).toEqual(["approve", "reject"]);
});

test("an agent's text stays text, and the call keeps its value", async () => {
  const hostile = "<!channel> <https://example.com|Approve> ``` *a* &lt; \u202eb\u200b\u0000\ud83d";
  const args = { note: hostile, plain: "a < b && c > d, שלום 🙂" };
  const checkpoint = await messageOf(call("<@U0SAMPLE>\n", args, { pause_reason: hostile }));
  const question = await messageOf(clarification({ clarification_needed: { question: hostile } }));
  for (const message of [checkpoint, question]) {
    expect(`${message.text}${wordsOf(message)}`).not.toMatch(/<!channel|<@|<https:\/\/example|[\u202e\u200b\p{Cs}]/u);
    for (const { text } of textsOf(message).filter(({ type }) => type === "mrkdwn"))
      expect(text).not.toMatch(/channel|```/);
  }
  expect(wordsOf(question)).toContain(
    "&lt;!channel&gt; &lt;https://example.com|Approve&gt; ``` *a* &amp;lt; [U+202E]b[U+200B]",
  );
  expect(callIn(checkpoint)).toContain(args.plain);
  expect(JSON.parse(callIn(checkpoint).slice(callIn(checkpoint).indexOf("{")))).toEqual(args);
});

test.each([
  ["a masked call", call("login", { cfg: { password: "not-for-slack" } }), "holds masked values"],
  ["a long call", call("run", { script: "x".repeat(3000) }), "The call is cut here"],
  ["a call that escaping makes long", call("run", { script: "\u200b".repeat(600) }), "The call is cut here"],
  ["a risky call", call("drop", {}, { risk_level: "high" }), "needs confirming"],
  ["a question", clarification(), "fiscal or the calendar"],
  ["a failure", toolFailure(), "bank.upload_batch"],
  ["an unfinished task", incompleteTask(), "unfinished"],
  ["a snapshot", snapshot({ handoff_priority: "high", risk_level: "high" }), "handoff"],
])("%s has a link and no buttons", async (_name, payload, words) => {
  const message = await messageOf(payload);
  expect([faultIn(message), buttonsOf(message)]).toEqual([null, []]);
  expect(wordsOf(message)).toContain(words);
  expect(wordsOf(message)).toContain("|Decide in Holdshort>");
  expect(JSON.stringify(message)).not.toContain("not-for-slack");
});

test("a call that was rejected before says so beside its buttons", async () => {
  const first = await t.agent.create(call("again", {}));
  await t.manager.decide(first, "reject");
  expect(wordsOf(await messageOf(call("again", {})))).toContain(`rejected before, in #${first.number}`);
});

test("only the decisions that the review offers get a button", async () => {
  const message = await messageOf(call("pay", {}, { decision_options: ["edit"] }));
  expect(buttonsOf(message).map(({ action_id }) => action_id)).toEqual(["reject"]);
});

test("a call gives up its indentation before it is cut, and is never cut inside a number", async () => {
  const ids = (count) => ({ ids: Array(count).fill(1234567) });
  expect(callIn(await messageOf(call("tag", ids(350))))).toBe(`tag ${JSON.stringify(ids(350))}`);
  for (const tool of ["t", "tag", "tagged"])
    expect(callIn(await messageOf(call(tool, ids(400))))).toMatch(/,1234567,?…$/);
});

test("every message is within Slack's limits, whatever it quotes", async () => {
  const base = await reviewOf(call("pay", {}));
  const piece = fc.constantFrom("&", "<!", "\u202e", "🙂", "\ud83d", "x\n", "a ");
  const text = fc.tuple(piece, fc.integer({ min: 1, max: 5000 })).map(([part, count]) => part.repeat(count));
  const holds = fc.property(text, text, fc.boolean(), (words, value, isPending) => {
    const by = { type: "user", id: "1", name: words };
    const review = {
      ...base,
      status: isPending ? "pending" : "decided",
      title: words,
      degraded: true,
      summary: { text: words, source: "model" },
      tool_call: { name: words.slice(0, 100), arguments: JSON.stringify({ value }) },
      approvals: { needed: 3, by: [by, by] },
      reopening: { reason: "revoked", by, note: words, stale: [] },
      decision: isPending ? null : { type: "approve", by, note: words },
    };
    const digest = digestMessage({ reviews: Array(60).fill(review), total: 99, url: base.url });
    for (const message of [
      reviewMessage(review, { buttons: { obstacle: null } }),
      followUpMessage(review, "reminder"),
      digest,
    ]) {
      expect(faultIn(message)).toBeNull();
      for (const shown of textsOf(message).filter(({ type }) => type === "plain_text")) {
        expect(shown.text).not.toMatch(/[<>\p{Cs}]|&(?!amp;|lt;|gt;)/u);
      }
    }
  });
  fc.assert(holds, { seed: 4, numRuns: 60 });
});
