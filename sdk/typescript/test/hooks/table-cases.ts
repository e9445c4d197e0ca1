import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { expect, test } from "vitest";
import { ok, standIn } from "../holdshort";
import { HOSTS, sessionOf } from "./play";

const { prompt, cases } = JSON.parse(readFileSync(join(import.meta.dirname, "../../../cases.json"), "utf8"));

/** A hook adds no fields to a call, so a rule sets the deadline. */
export const HURRIED = { name: "hurried", when: { tool: "pay_soon" }, effect: "review", deadline: "1s" };

function pay({ amount, currency = "EUR" }) {
  if (amount === 13) return { error: "The amount is not valid." };
  if (amount < 0) return { error: "The bank said no." };
  return { ran: { amount, currency }, text: `Paid ${amount} ${currency}.` };
}

async function playTurn(t, session, calls, { event, fields }) {
  // A hook tries for a quarter of its limit, and the rest must cover a slow start, or it gives another reason.
  const options = event === "server_down" ? { timeout: "16", env: { HOLDSHORT_URL: await standIn() } } : {};
  const ask = (call) => session.ask(fields ? HURRIED.when.tool : "pay", call.arguments, {}, options);
  const before = (await t.reviews(session.query)).length;
  let asked = calls.map(ask);

  const waiting = event === "server_down" || fields ? [] : await t.pending(session.query, calls.length);
  const isOf = (call) => (review) => isDeepStrictEqual(review.tool_call.arguments, call.arguments);
  if (event) asked[0].child.kill({ cancel: "SIGTERM", restart: "SIGKILL" }[event] ?? 0);
  for (const call of calls.toReversed().filter(({ decision }) => decision)) {
    const { type, ...rest } = call.decision;
    ok(await t.manager.decide(waiting.find(isOf(call)), type, rest));
  }
  if (event === "restart") asked = calls.map(ask);

  for (const [index, call] of calls.entries()) {
    const { denied, runs } = await asked[index].answer;
    const result = runs && pay(runs);
    const notice = runs && (await asked[index].finish(result));
    expect(result?.ran ?? null).toEqual(call.ran);
    // A hook also tells the model of a plain approval.
    const told = new RegExp(call.told?.replace(/^\^/, "") ?? "", "s");
    expect(denied ?? `${notice} ${result.error ?? result.text}`).toMatch(told);
  }

  const reviews = (await t.reviews(session.query)).slice(before);
  expect(reviews).toHaveLength(calls.filter(({ status }) => status).length);
  for (const review of reviews) {
    const { pending_action, messages } = await session.payloadOf(review);
    const { status, outcome } = calls.find((call) => isDeepStrictEqual(call.arguments, pending_action.arguments));
    expect([review.status, review.outcome?.status ?? null]).toEqual([status, outcome]);
    expect(messages).toEqual([{ role: "user", content: prompt }]);
  }
}

/** A host never replays a call: it asks the model again, and that is an identical call in a later turn. */
export function tableCases(t) {
  test.each(cases.filter(({ event }) => event !== "replay"))("$name, in each host", async (each) => {
    const plays = Object.keys(HOSTS).map(async (name) => {
      const session = sessionOf(t, name);
      await session.prompt(prompt);
      for (const calls of each.turns) await playTurn(t, session, calls, each);
    });
    await Promise.all(plays);
  });
}
