import { randomUUID } from "node:crypto";
import { expect } from "vitest";
import table from "../../../cases.json";
import { ok, standIn, until } from "../holdshort";

export const { cases } = table;

const byAmount = (one, other) => one.amount - other.amount;

export function applies({ needs, event }, { framework, suspend }) {
  // A strict schema requires every field.
  if (needs === "defaults") return framework !== "openai-agents";
  return !(event === "cancel" && suspend);
}

/** Plays one case of sdk/cases.json, which says what its fields mean. `mode` is `{ framework, suspend? }`. */
export async function play({ turns, fields, event, record_result }, mode, { world, agent, restart }) {
  const runId = randomUUID();
  const calls = turns.flat();
  const read = async ({ id }) => ok(await world.manager.get(`/reviews/${id}`));
  const reviews = () => world.reviews(`session_id=${runId}`);
  const script = turns.map((turn) => turn.map((call) => call.arguments));
  const url = event === "server_down" ? await standIn() : undefined;
  const run = (more) =>
    agent.run(runId, script, { ...mode, context: fields, recordResult: record_result, url, ...more });
  /** The reviews of the calls so far, in the table's order. */
  const posted = [];
  const ran = [];

  async function awaitReviews(turn) {
    const all = await until(async () => {
      const found = await reviews();
      return found.length >= posted.length + turn.length && found;
    }, "a turn's reviews");
    const fresh = await Promise.all(all.slice(posted.length).map(read));
    const ours = turn.map((call) =>
      fresh.find(({ tool_call }) => tool_call.arguments.amount === call.arguments.amount),
    );
    for (const [index, review] of ours.entries()) {
      expect(review.tool_call).toEqual({ name: "pay", arguments: turn[index].arguments });
      expect(JSON.stringify(review.payload.messages)).toContain(table.prompt);
      expect(review.group_id).toBe(ours[0].group_id);
      expect(posted.map(({ group_id }) => group_id)).not.toContain(review.group_id);
    }
    posted.push(...ours);
    return ours;
  }

  let reply = run();
  for (const turn of url ? [] : turns) {
    const ours = await awaitReviews(turn);
    if (mode.suspend) expect(await reply).toMatchObject({ suspended: true });
    expect(agent.ledger(runId)).toEqual(ran.toSorted(byAmount));
    if (event === "restart") await restart();
    if (event === "cancel") agent.abort(runId);
    for (const [index, call] of [...turn.entries()].reverse()) {
      const review = ours[index];
      if (mode.suspend) expect(await reply).toMatchObject({ suspended: true });
      const decide = async () => ok(await world.manager.decide(await read(review), call.decision.type, call.decision));
      if (event === "stale") {
        agent.changeAccount(runId);
        await decide();
        if (mode.suspend) expect(await run({ resume: review.id })).toMatchObject({ suspended: true });
        await until(async () => (await read(review)).status === "pending", "the review to be pending again");
        expect(agent.ledger(runId)).toEqual([]);
      }
      if (call.decision) await decide();
      else await until(async () => (await read(review)).status === call.status, `a review that is ${call.status}`);
      if (mode.suspend) reply = run({ resume: review.id });
      else if (event === "restart") reply = run();
      if (call.ran) ran.push(call.ran);
    }
  }

  async function expectEnd({ told, error }, key) {
    if (event !== "cancel") {
      expect({ told, error }).toEqual({ told: calls.map((call) => expect.stringMatching(new RegExp(call[key], "s"))) });
    }
    expect(agent.ledger(runId)).toEqual(ran.toSorted(byAmount));
    const expected = calls.filter(({ status }) => status).map(({ status, outcome }) => ({ status, outcome }));
    const ended = await Promise.all(posted.map(read));
    expect(ended.map(({ status, outcome }) => ({ status, outcome: outcome?.status ?? null }))).toEqual(expected);
    if (record_result === false) expect(JSON.stringify(ended)).not.toMatch(/Paid |bank said no/);
    expect(await reviews()).toHaveLength(expected.length);
  }
  await expectEnd(await reply, "told");
  if (event === "replay") await expectEnd(await run({ replay: true }), "told_again");
}
