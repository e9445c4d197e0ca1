import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MASK } from "@/lib/masking/types";
import { readBody } from "@/lib/reviews/queries/read-body";
import { readQueue } from "@/lib/reviews/queries/read-queue";
import { readState } from "@/lib/reviews/queries/read-state";
import { agentClient, withApi } from "@/test/api";
import { anyString, jsonObjectText, jsonText } from "@/test/arbitraries";
import { call, callText, ok, refusal } from "@/test/client";
import { clarification } from "@/test/payloads";

const t = withApi();
const callIn = (args) => `"tool_call":{"name":"t","arguments":${args}}`;

test("any arguments, edit, state and result come back whole", async () => {
  const edits = fc.option(jsonObjectText);
  await fc.assert(
    fc.asyncProperty(jsonObjectText, edits, jsonText, jsonText, async (proposed, edited, state, result) => {
      const review = await t.agent.create(`{"pending_action":{"tool":"t","arguments":${proposed}},"state":${state}}`);
      expect((await readBody(t.operator.actor, review.id)).tool_call.arguments).toBe(proposed);
      ok(await (edited ? t.operator.edit(review, edited) : t.operator.decide(review, "approve")));
      const { text } = await t.agent.resume(review, { attempt_id: "a" });
      expect(text.startsWith(`{"action":"run",${callIn(edited ?? proposed)}`)).toBe(true);
      expect(text).toContain(`"state":${state},"review":`);
      expect(text).toContain(`"pending_action":{"tool":"t","arguments":${proposed}}`);
      const report = `{"attempt_id":"a","status":"succeeded","result":${result}}`;
      expect((await t.agent.act(review, "outcome", report)).text).toContain(`"result":${result}`);
    }),
    { seed: 3, numRuns: 100 },
  );
});

test("an edit of one value leaves every digit of the others, and their order", async () => {
  const args = '{"zz":1,"id":9007199254740993,"price":10.10,"10":3,"2":4,"note":"a"}';
  const edited = args.replace('"a"', '"b"');
  const review = await t.agent.create(callText("t", args));
  expect(ok(await t.operator.edit(review, edited)).decision.changes).toHaveLength(1);
  for (const reply of [await t.operator.get("/reviews?limit=1"), await t.agent.resume(review)]) {
    expect(reply.text).toContain(callIn(edited));
  }
});

test("any text is stored, found and returned as sent", async () => {
  await fc.assert(
    fc.asyncProperty(anyString, async (piece) => {
      const text = `a${piece}b`;
      const review = await t.agent.create(call(text, { text }, { session_id: text, task_id: text, dedupe_key: text }));
      expect(review).toMatchObject({ session_id: text, task_id: text, tool_call: { name: text } });
      ok(await t.operator.decide(review, "reject", { note: text }));
      expect(await t.operator.read(review)).toMatchObject({ title: review.title, decision: { note: text } });
      expect((await t.history(review))[1].data.note).toBe(text);
      ok(await t.agent.resume(review, { attempt_id: text }));
      if (!text.isWellFormed()) return;
      for (const filter of ["q", "session_id"]) {
        const { items } = ok(await t.operator.get(`/reviews?${filter}=${encodeURIComponent(text)}`));
        expect(items[0].id).toBe(review.id);
      }
    }),
    { seed: 4, numRuns: 40, examples: [["\0"], ["\ud83d"]] },
  );
});

describe("a secret", () => {
  const SECRET = "correct-horse-battery";
  const connect = (rest) => call("connect", { cfg: { password: SECRET }, n: 1 }, rest);

  async function everythingUsersSee(review) {
    const { actor } = t.manager;
    const paths = [`/reviews/${review.id}`, "/reviews", `/audit?review_id=${review.id}`];
    const replies = await Promise.all(paths.map(async (path) => ok(await t.manager.get(path))));
    const pages = [await readBody(actor, review.id), await readState(actor, review.id), await readQueue(actor, {})];
    return JSON.stringify([replies, pages, t.logged]);
  }

  test("reaches the agent whole and no user or log, wherever it is repeated", async () => {
    const messages = [{ role: "user", content: `Log in with ${SECRET}` }];
    const review = await t.agent.create(connect({ messages, pause_reason: `Uses ${SECRET}`, state: "opaque-state" }));
    const seen = await t.operator.read(review);
    expect(seen.tool_call.arguments.cfg.password).toBe(MASK);
    expect(seen.masked_paths).toEqual(
      expect.arrayContaining(["/tool_call/arguments/cfg/password", "/payload/messages/0/content"]),
    );
    expect(await everythingUsersSee(review)).not.toMatch(/correct-horse|opaque-state/);
    expect(ok(await t.manager.get(`/reviews?q=${SECRET}`)).items).toEqual([]);

    ok(await t.operator.decide(review, "edit", { arguments: { ...seen.tool_call.arguments, n: 2 } }));
    const reply = ok(await t.agent.resume(review, { attempt_id: "a" }));
    expect(reply.tool_call.arguments).toEqual({ cfg: { password: SECRET }, n: 2 });
    ok(await t.agent.act(review, "outcome", { attempt_id: "a", status: "failed", error: `${SECRET} was refused` }));
    expect(await everythingUsersSee(review)).not.toContain(SECRET);
    expect((await t.agent.read(review)).outcome.error).toBe(`${SECRET} was refused`);
  });

  test("that is replaced shows as changed, with neither value", async () => {
    const review = await t.agent.create(connect());
    ok(await t.operator.decide(review, "edit", { arguments: { cfg: { password: "a-newer-password" }, n: 1 } }));
    expect((await t.history(review))[1].data.changes).toEqual([
      { pointer: "/cfg/password", before: `"${MASK}"`, after: `"${MASK}"` },
    ]);
    expect(await everythingUsersSee(review)).not.toMatch(/correct-horse|a-newer-password/);
    expect(ok(await t.agent.resume(review)).tool_call.arguments.cfg.password).toBe("a-newer-password");
  });

  test("is masked in what a person writes about the review, and in an id", async () => {
    const token = `ghp_${"a1B2".repeat(9)}`;
    const review = await t.agent.create(connect({ session_id: token, correlation_id: token, checkpoint_id: token }));
    const note = `Checked ${SECRET}`;
    ok(await t.operator.act(review, "extend", { deadline: new Date(Date.parse(review.deadline) + 1000), note }));
    ok(await t.operator.decide(review, "approve", { note }));
    const reopened = ok(await t.operator.act(review, "revoke", { note }));
    ok(await t.operator.decide(reopened, "answer", { note, context: note, answer: note }));
    expect(await everythingUsersSee(review)).not.toMatch(new RegExp(`${SECRET}|${token}`));
    expect(ok(await t.agent.resume(review))).toMatchObject({
      message: expect.stringContaining(`Checked ${MASK}`),
      review: { session_id: token, decision: { answer: note } },
    });
  });

  test("cannot be moved by its mask", async () => {
    const review = await t.agent.create(connect());
    const reply = await t.operator.decide(review, "edit", { arguments: { cfg: { password: MASK }, n: MASK } });
    expect([refusal(reply), reply.json.errors[0].pointer]).toEqual(["422 invalid_arguments", "/arguments/n"]);
  });

  test("is known by the registered schema, also in a reason for withdrawing", async () => {
    const agent = await agentClient();
    const input_schema = { properties: { phrase: { writeOnly: true, default: SECRET } } };
    ok(await agent.send("PUT", "/tools", { tools: [{ name: "unlock", input_schema }] }));
    const review = await agent.create(call("unlock", { phrase: SECRET }));
    ok(await agent.act(review, "withdraw", { reason: `${SECRET} has expired` }));
    expect(await everythingUsersSee(review)).not.toContain(SECRET);
  });

  test("in an option or a default is hidden, and the option can still be picked", async () => {
    const choice = `Log in with ${SECRET}`;
    const question = { question: "How?", candidate_interpretations: [choice, "Ask again"] };
    const rest = { clarification_needed: question, password: SECRET, on_timeout: "default", default_option: choice };
    const review = await t.agent.create(clarification(rest));
    ok(await t.operator.decide(review, "answer", { option: (await t.operator.read(review)).options[0].id }));
    expect(await everythingUsersSee(review)).not.toContain(SECRET);
    expect(ok(await t.agent.resume(review))).toMatchObject({
      message: expect.stringContaining(`Log in with ${MASK}`),
      review: { decision: { option: choice } },
    });
  });

  test("is revealed to a user only with an audit row", async () => {
    const review = await t.agent.create(connect());
    for (const part of ["original", "payload"]) {
      for (const client of [t.agent, t.operator])
        expect((await client.get(`/reviews/${review.id}/${part}`)).text).toContain(SECRET);
    }
    expect((await t.history(review)).slice(1)).toMatchObject(
      ["original", "payload"].map((part) => ({
        action: "review.revealed",
        actor: { name: t.operator.email },
        data: { part },
      })),
    );
  });
});
