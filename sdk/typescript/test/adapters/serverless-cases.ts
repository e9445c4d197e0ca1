import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import { generateText, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { addWebhook } from "../../../../test/webhook";
import { webhookHandler, withReview } from "../../src/adapters/ai";
import { runNode, standIn, until } from "../holdshort";
import { eventAbout, SECRET } from "./webhook-event.mjs";

/** A chat app. Its model takes the next step of `script`: a list of amounts to pay, or a function. Then it only talks. */
function chatApp(world, script, { tool, ...options } = {}) {
  const id = randomUUID();
  const app = { paid: [], saved: [], prompts: [], ours: `session_id=${id}` };
  const model = new MockLanguageModelV3({
    async doGenerate({ prompt }) {
      app.prompts.push(JSON.stringify(prompt));
      const step = script.shift();
      const amounts = (typeof step === "function" ? await step() : step) ?? [];
      const calls = amounts.map((amount) => ({
        type: "tool-call",
        toolCallId: randomUUID(),
        toolName: "send",
        input: JSON.stringify({ amount }),
      }));
      return {
        content: calls.length > 0 ? calls : [{ type: "text", text: "Noted." }],
        finishReason: { unified: calls.length > 0 ? "tool-calls" : "stop" },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      };
    },
  });
  function execute({ amount }) {
    app.paid.push(amount);
    return `Sent ${amount}.`;
  }
  const own = { inputSchema: z.object({ amount: z.number() }), execute, ...tool };
  const tools = () => withReview({ send: own }, { runId: id, suspend: true, holdshort: world.client, ...options });
  const chats = {
    tools,
    load: async () => JSON.parse(JSON.stringify(app.saved)),
    append: async (_, messages) => app.saved.push(...messages),
    reply: async (_, messages) =>
      (await generateText({ model, messages, tools: tools(), stopWhen: stepCountIs(5) })).response.messages,
    secret: SECRET,
    holdshort: world.client,
  };
  return Object.assign(app, {
    chats,
    async say(content) {
      app.saved.push({ role: "user", content });
      app.saved.push(...(await chats.reply(id, await chats.load())));
    },
    /** Each delivery gets a handler of its own, as on another instance. */
    deliver: async (review, changes) => (await webhookHandler({ ...chats, ...changes })(eventAbout(review.id))).status,
    approve: () => world.decide(app.ours, "approve"),
    /** For a step of the script, so that the event comes while the model is at work. */
    async approveAndDeliver() {
      const review = await app.approve();
      app.meanwhile = { review, status: await app.deliver(review) };
    },
    /** How often the saved chat says this. */
    count: (text) => JSON.stringify(app.saved).split(text).length - 1,
  });
}

const fails = () => Promise.reject(new Error("Out of order."));

/** What the table does not reach: deliveries that come early, twice or together, and requests that fail. */
export function serverlessCases(world) {
  describe("a serverless chat", () => {
    test.concurrent("the user can write during the wait, and asking again makes no second review", async () => {
      const toModelOutput = ({ output }) => ({ type: "text", value: output.toUpperCase() });
      const app = chatApp(world, [[5], [], [5]], { tool: { toModelOutput } });
      await app.say("Send 5.");
      await app.say("Is it done?");
      expect(await world.reviews(app.ours)).toHaveLength(1);
      expect(await app.deliver(await app.approve())).toBe(200);
      expect(app.prompts.at(-1)).toMatch(/Is it done.*SENT 5/);
      await app.say("Thanks.");
      expect(app.prompts.at(-1)).toMatch(/SENT 5.*Thanks/);
      expect(app.paid).toEqual([5]);
    });

    test.concurrent.each(["approve", "reject"])("%s, delivered many times, continues once", async (type) => {
      const app = chatApp(world, [[5]]);
      await app.say("Send 5.");
      const review = await world.decide(app.ours, type, { note: "Seen." });
      expect(await Promise.all([1, 2, 3].map(() => app.deliver(review)))).toContain(200);
      expect(await app.deliver(review)).toBe(200);
      expect([app.paid, app.count("Seen."), app.prompts.length]).toEqual([type === "approve" ? [5] : [], 1, 3]);
    });

    test.concurrent("a delivery before the chat is saved is asked for again", async () => {
      const app = chatApp(world, [[5], () => app.approveAndDeliver()]);
      await app.say("Send 5.");
      expect([app.meanwhile.status, app.paid]).toEqual([503, []]);
      expect([await app.deliver(app.meanwhile.review), app.paid]).toEqual([200, [5]]);
    });

    test.concurrent("a call that is decided during the reply to another is taken up by that request", async () => {
      const app = chatApp(world, [[1, 2], [], () => app.approveAndDeliver()]);
      await app.say("Send both.");
      expect(await app.deliver(await app.approve())).toBe(200);
      expect([app.meanwhile.status, await app.deliver(app.meanwhile.review)]).toEqual([503, 200]);
      expect([app.paid.toSorted(), app.count("Sent "), app.prompts.length]).toEqual([[1, 2], 2, 4]);
    });

    test.concurrent("after the model fails, a retry replies, and repeats no call of the failed reply", async () => {
      const app = chatApp(world, [[5], [], [6], fails, [], [6]]);
      await app.say("Send 5, then 6.");
      const review = await app.approve();
      await expect(app.deliver(review)).rejects.toThrow("Out of order.");
      await app.say("Hello?");
      expect(await app.deliver(review)).toBe(200);
      expect(app.prompts.at(-2)).toMatch(/Hello.*Sent 5/);
      expect(await world.reviews(app.ours)).toHaveLength(2);
      expect([await app.deliver(await app.approve()), app.paid]).toEqual([200, [5, 6]]);
    });

    test.concurrent("after a request dies with its result unsaved, a retry saves the recorded one", async () => {
      const app = chatApp(world, [[5]]);
      await app.say("Send 5.");
      const review = await app.approve();
      const append = (id, messages) => (app.paid.length > 0 ? fails() : app.chats.append(id, messages));
      await expect(app.deliver(review, { append, maxDurationMs: 200 })).rejects.toThrow("Out of order.");
      await until(async () => (await app.deliver(review)) === 200, "the lock to lapse");
      expect(app.paid).toEqual([5]);
      expect(app.prompts.at(-1)).toMatch(/ran earlier.*Sent 5/);
    });

    test.concurrent("an error before the claim does not use up the approval", async () => {
      const readings = [() => ({ account: "1" }), fails, () => ({ account: "1" })];
      const app = chatApp(world, [[5]], { preconditions: () => readings.shift()() });
      await app.say("Send 5.");
      const review = await app.approve();
      await expect(app.deliver(review)).rejects.toThrow("Out of order.");
      expect([await app.deliver(review), app.paid]).toEqual([200, [5]]);
    });

    test.concurrent("a withdrawn call continues the chat too", async () => {
      const app = chatApp(world, [[5]]);
      await app.say("Send 5.");
      const review = await world.client.withdraw((await world.pending(app.ours))[0].id);
      expect([await app.deliver(review), app.paid]).toEqual([200, []]);
      expect(app.prompts.at(-1)).toContain("withdrawn");
    });

    test.concurrent("a wrong signature, an unreviewed tool or a store that drops messages runs nothing", async () => {
      const app = chatApp(world, [[5]]);
      await app.say("Send 5.");
      const review = await app.approve();
      expect(await app.deliver(review, { secret: `whsec_${btoa("another".repeat(4))}` })).toBe(401);
      expect(await app.deliver(review, { tools: () => ({ send: { execute: () => app.paid.push(0) } }) })).toBe(503);
      await expect(app.deliver(review, { append() {} })).rejects.toThrow("load() must return every message");
      expect(app.paid).toEqual([]);
    });

    test.concurrent("the review of a tool that does not suspend is left alone", async () => {
      const app = chatApp(world, []);
      await world.client.checkpoint({ name: "other" }, {}, { session_id: app.ours.split("=")[1] });
      expect([await app.deliver(await app.approve()), app.saved]).toEqual([200, []]);
    });

    test("a call that a rule decides at once needs no continuation", async () => {
      const { name, client } = await world.addAgent();
      const rules = ["deny", "allow"].map((effect, amount) => ({
        name: effect,
        when: { agent: name, tool: "send", condition: `args.amount == ${amount}` },
        effect,
      }));
      await world.install.runJson(["policy", "apply", "-"], { input: JSON.stringify({ rules }) });
      // The server keeps the old policy for a moment.
      const probe = { pending_action: { tool: "send", arguments: { amount: 1 } } };
      await until(async () => (await client.post(probe)).status === "decided", "the policy");
      const app = chatApp({ ...world, client }, [[0, 1]]);
      await app.say("Send both.");
      const statuses = await Promise.all((await world.reviews(app.ours)).map((review) => app.deliver(review)));
      expect([statuses, app.paid, app.prompts.length]).toEqual([[200, 200], [1], 2]);
    });

    test("the example continues from Holdshort's own webhook", async () => {
      const url = await standIn();
      const secret = await addWebhook(world.install, `${url}/webhook`);
      const file = fileURLToPath(new URL("../../examples/ai-sdk-serverless.mjs", import.meta.url));
      const env = { ...world.env, PORT: new URL(url).port, HOLDSHORT_WEBHOOK_SECRET: secret };
      const { output } = runNode([file], env);
      await until(() => output.stdout || output.stderr, "the example to listen");
      const chat = async (init) => (await fetch(`${url}/chats/example`, init)).text();
      expect(await chat({ method: "POST", body: "Please refund order 1042." })).toContain("waiting for a person");
      await world.decide("session_id=example", "edit", { arguments: { order: 1042, amount: 40 } });
      await until(async () => /assistant: .*Refunded 40 on order 1042/.test(await chat()), "the continuation");
    });
  });
}
