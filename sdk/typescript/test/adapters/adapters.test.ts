import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import { beforeEach, describe, expect, test } from "vitest";
import { ok, runNode, standIn, until, withHoldshort } from "../holdshort";
import { NO_TRACING, withAgent } from "./agent-process";
import { exactCases } from "./exact-cases";
import { ownCases } from "./own-cases";

const world = withHoldshort();
const eur = (amount) => ({ amount, currency: "EUR" });
const read = async ({ id }) => ok(await world.manager.get(`/reviews/${id}`));

describe.each(["ai-6", "ai-7", "langchain", "langgraph", "openai-agents"])("%s", (framework) => {
  const agent = withAgent(framework, world);
  let id;
  let ours;
  beforeEach(() => {
    id = randomUUID();
    ours = `session_id=${id}`;
  });

  async function decided(type, fields, args = eur(5), more = {}) {
    const run = agent.run(id, [[args]], more);
    await world.decide(ours, type, fields);
    const { told, error } = await run;
    expect(error).toBeUndefined();
    return told[0];
  }

  async function decideAmount(amount, type, fields) {
    const reviews = await Promise.all((await world.pending(ours)).map(read));
    const review = reviews.find(({ tool_call }) => tool_call.arguments.amount === amount);
    ok(await world.manager.decide(review, type, fields));
  }

  test("an approved call runs, and its result goes back untouched", async () => {
    const run = agent.run(id, [[eur(5)]]);
    const review = await read((await world.pending(ours))[0]);
    expect(review.tool_call).toEqual({ name: "pay", arguments: eur(5) });
    if (framework !== "openai-agents") expect(JSON.stringify(review.payload.messages)).toContain("Pay the bills.");
    expect(agent.ledger(id)).toEqual([]);
    await world.decide(ours, "approve");
    expect((await run).told).toEqual(['"Paid 500 EUR."']);
    expect(agent.ledger(id)).toEqual(["500 EUR"]);
    expect((await read(review)).outcome.status).toBe("succeeded");

    const headers = { authorization: `Bearer ${world.env.HOLDSHORT_API_KEY}` };
    const { tools } = await (await fetch(`${world.server.url}/api/v1/tools`, { headers })).json();
    expect(tools.find(({ name }) => name === "pay")).toMatchObject({
      description: "Pays an amount.",
      input_schema: { properties: { amount: { type: "number" } } },
    });
  });

  test("an edit is parsed once, runs, and is told to the model", async () => {
    const told = await decided("edit", { arguments: { amount: 7, currency: "CHF" } });
    expect(agent.ledger(id)).toEqual(["700 CHF"]);
    expect(told).toMatch(/(edited|changed).*Paid 700 CHF/);
  });

  // A strict schema requires every field.
  test.skipIf(framework === "openai-agents")("defaults apply to an edit", async () => {
    await decided("edit", { arguments: { amount: 7 } }, { amount: 5 });
    expect(agent.ledger(id)).toEqual(["700 EUR"]);
  });

  test("an edit that the tool's own schema refuses does not run", async () => {
    expect(await decided("edit", { arguments: eur(13) })).toMatch(/edited|changed/);
    expect(agent.ledger(id)).toEqual([]);
    expect((await read((await world.reviews(ours))[0])).outcome.status).toBe("failed");
  });

  test("a tool's error is reported as a failure", async () => {
    expect(await decided("approve", {}, eur(-1))).toMatch(/bank said no|error occurred/);
    expect((await read((await world.reviews(ours))[0])).outcome.status).toBe("failed");
  });

  test.each([
    ["approve", { note: "Last one today." }, ["500 EUR"]],
    ["reject", { note: "Paid last week." }, []],
    ["answer", { answer: "Send a voucher." }, []],
  ])("the model hears what is said with %s", async (type, fields, ledger) => {
    expect(await decided(type, fields)).toContain(Object.values(fields)[0]);
    expect(agent.ledger(id)).toEqual(ledger);
  });

  test("an expired call does not run", async () => {
    const { told } = await agent.run(id, [[eur(5)]], { context: { timeout_threshold: 1 } });
    expect(told[0]).toMatch(/expired|deadline|in time/);
    expect(agent.ledger(id)).toEqual([]);
  });

  test("parallel calls share a group and are decided apart, and a replay runs none again", async () => {
    const turns = [[eur(1), eur(2), eur(3)], [eur(4)]];
    const run = agent.run(id, turns);
    await world.pending(ours, 3);
    await decideAmount(3, "edit", { arguments: eur(9) });
    await decideAmount(2, "reject", { note: "Not this one." });
    await decideAmount(1, "approve");
    await decideAmount(4, "approve");
    const results = ["Paid 100", "Not this one.", "Paid 900", "Paid 400"].map((text) => expect.stringContaining(text));
    expect((await run).told).toEqual(results);

    const replay = await agent.run(id, turns);
    expect(replay.told).toEqual(results);
    expect(replay.told[2]).toMatch(/ran earlier.*edited/);
    expect(agent.ledger(id)).toEqual(["100 EUR", "400 EUR", "900 EUR"]);
    const groups = (await world.reviews(ours)).map(({ group_id }) => group_id);
    expect(groups.map((group) => group === groups[0])).toEqual([true, true, true, false]);
  });

  test("an identical call is reviewed again, later in the run and in another run", async () => {
    for (const runId of [id, `${id}-other`]) {
      const run = agent.run(runId, [[eur(5)], [eur(5)]]);
      await world.decide(`session_id=${runId}`, "approve");
      await world.decide(`session_id=${runId}`, "approve");
      await run;
      expect(agent.ledger(runId)).toEqual(["500 EUR", "500 EUR"]);
    }
  });

  test("an agent that is killed while it waits finds its review again", async () => {
    agent.run(id, [[eur(5)]]);
    await world.pending(ours);
    await agent.restart();
    await world.decide(ours, "edit", { arguments: eur(6) });
    expect((await agent.run(id, [[eur(5)]])).told[0]).toContain("Paid 600");
    expect(agent.ledger(id)).toEqual(["600 EUR"]);
    expect(await world.reviews(ours)).toHaveLength(1);
  });

  test("aborting the run withdraws the review", async () => {
    const run = agent.run(id, [[eur(5)]]);
    const [review] = await world.pending(ours);
    agent.abort(id);
    await run;
    await until(async () => (await read(review)).status === "withdrawn", "the withdrawal");
    expect(agent.ledger(id)).toEqual([]);
  });

  test("with Holdshort down the tool does not run", async () => {
    const { told } = await agent.run(id, [[eur(5)]], { url: await standIn() });
    expect(told[0]).toContain("pay did not run. Holdshort could not be reached");
    expect(agent.ledger(id)).toEqual([]);
  });

  if (framework.startsWith("ai")) {
    test("a history that the SDK's own approval saved runs once, however often it is sent", async () => {
      const told = await decided("edit", { arguments: eur(7) }, eur(5), { needsApproval: true });
      expect(told).toMatch(/ran earlier.*Paid 700/);
      expect(agent.ledger(id)).toEqual(["700 EUR"]);
      expect((await read((await world.reviews(ours))[0])).payload.pending_action.arguments).toEqual(eur(5));
    });

    test("an edit takes effect in a stream", async () => {
      expect(await decided("edit", { arguments: eur(7) }, eur(5), { stream: true })).toContain("Paid 700");
    });
  }

  if (framework.startsWith("lang")) {
    test("a suspended graph takes its decisions from Holdshort, never from the resume value", async () => {
      const step = async (resume) => (await agent.run(id, [[eur(1), eur(2)]], { suspend: true, resume })).told;
      const suspended = [{ value: { holdshort: { tool: "pay" } } }];
      expect((await step()).slice(0, 1)).toMatchObject(suspended);
      expect(await world.reviews(ours)).toHaveLength(2);
      expect((await step({ type: "approve" })).slice(0, 1)).toMatchObject(suspended);
      expect(agent.ledger(id)).toEqual([]);

      await decideAmount(2, "edit", { arguments: eur(9) });
      expect((await step(true)).slice(0, 1)).toMatchObject(suspended);
      expect(agent.ledger(id)).toEqual(["900 EUR"]);
      await decideAmount(1, "reject", { note: "Not this one." });
      expect((await step(true)).join()).toMatch(/Not this one.*Paid 900|Paid 900.*Not this one/);
      expect(agent.ledger(id)).toEqual(["900 EUR"]);
      expect(await world.reviews(ours)).toHaveLength(2);
    });
  }
});

test.each(["ai-sdk", "langchain", "openai-agents"])("the %s example runs", async (name) => {
  const file = fileURLToPath(new URL(`../../examples/${name}.mjs`, import.meta.url));
  const { ended } = runNode([file], { ...NO_TRACING, ...world.env });
  await world.decide("q=issue_refund", "edit", { arguments: { order: 1042, amount: 40 } });
  expect(await ended).toMatchObject({ code: 0, stdout: expect.stringContaining("Refunded 40 on order 1042.") });
});

ownCases(world);
exactCases(world);
