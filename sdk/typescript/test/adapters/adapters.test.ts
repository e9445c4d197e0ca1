import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { ok, runNode, withHoldshort } from "../holdshort";
import { NO_TRACING, withAgent } from "./agent-process";
import { exactCases } from "./exact-cases";
import { ownCases } from "./own-cases";
import { previewCases } from "./preview-cases";
import { serverlessCases } from "./serverless-cases";
import { applies, cases, play } from "./table";

const world = withHoldshort();
const eur = (amount) => ({ amount, currency: "EUR" });
const waitingAndSuspending = (framework) => [{ framework }, { framework, suspend: true }];

/** The modes that each agent process serves. */
const PROCESSES = {
  "ai-6": waitingAndSuspending("ai-6"),
  "ai-7": waitingAndSuspending("ai-7"),
  langchain: ["langchain", "langgraph"].flatMap(waitingAndSuspending),
  "openai-agents": [{ framework: "openai-agents" }],
};

/** Gives a function that does the work once, when it has been called `count` times. */
function afterCalls(count, work) {
  let release;
  const done = new Promise((resolve) => (release = resolve)).then(work);
  return () => {
    if (--count === 0) release();
    return done;
  };
}

describe.each(Object.entries(PROCESSES))("%s", (name, modes) => {
  const agent = withAgent(name, world);

  // Starting a process is the slow part, so all of its modes go through one restart.
  test.each(cases.filter(({ event }) => event === "restart"))("$name", async (each) => {
    const restart = afterCalls(modes.length, agent.restart);
    await Promise.all(modes.map((mode) => play(each, mode, { world, agent, restart })));
  });

  for (const mode of modes) {
    const others = cases.filter((each) => each.event !== "restart" && applies(each, mode));
    test.concurrent.each(others)(`${mode.framework}, ${mode.suspend ? "suspending" : "waiting"}: $name`, (each) =>
      play(each, mode, { world, agent }),
    );
    previewCases(mode, { world, agent });
  }

  test("the tool is registered", async () => {
    const headers = { authorization: `Bearer ${world.env.HOLDSHORT_API_KEY}` };
    const { tools } = await (await fetch(`${world.server.url}/api/v1/tools`, { headers })).json();
    expect(tools.find((tool) => tool.name === "pay")).toMatchObject({
      description: "Pays an amount.",
      input_schema: { properties: { amount: { type: "number" } } },
    });
  });

  if (name.startsWith("ai")) {
    test.each([
      ["once from a history that the SDK's own approval saved", { needsApproval: true }, /ran earlier.*Paid 7/],
      ["in a stream", { stream: true }, /Paid 7/],
    ])("an edit runs %s", async (_, how, told) => {
      const id = randomUUID();
      const run = agent.run(id, [[eur(5)]], { framework: name, ...how });
      const review = await world.decide(`session_id=${id}`, "edit", { arguments: eur(7) });
      expect((await run).told[0]).toMatch(told);
      expect(agent.ledger(id)).toEqual([eur(7)]);
      expect((await world.manager.read(review)).payload.pending_action.arguments).toEqual(eur(5));
    });

    test.each([false, true])("identical calls in a webhook's reply are two reviews (stream: %s)", async (stream) => {
      const id = randomUUID();
      const step = (resume) =>
        agent.run(id, [[eur(1)], [eur(2), eur(2)]], { framework: name, suspend: true, stream, resume });
      await step();
      await step((await world.decide(`session_id=${id}`, "approve")).id);
      expect(await world.reviews(`session_id=${id}&status=pending`)).toHaveLength(2);
    });
  }

  if (name === "langchain") {
    test.each(["langchain", "langgraph"])("%s takes no decision from the resume value", async (framework) => {
      const id = randomUUID();
      const step = (resume) => agent.run(id, [[eur(1), eur(2)]], { framework, suspend: true, resume });
      const suspended = { interrupt: { holdshort: { tool: "pay" } } };
      expect(await step()).toMatchObject(suspended);
      expect(await step({ type: "approve" })).toMatchObject(suspended);
      expect(agent.ledger(id)).toEqual([]);

      const [first] = await world.pending(`session_id=${id}`, 2);
      ok(await world.manager.decide(first, "edit", { arguments: eur(9) }));
      expect(await step(true)).toMatchObject(suspended);
      expect(agent.ledger(id)).toEqual([eur(9)]);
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
serverlessCases(world);
exactCases(world);
