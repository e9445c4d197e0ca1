import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { cases } from "../../../cases.json";
import { ok, standIn, until, withHoldshort } from "../holdshort";
import { connect, PROTOCOLS, reach, textOf } from "./connect";

// MCP has no turns and no conversation, so a replay is a new call. A cancelled call keeps its review: see command.test.ts.
const applicable = cases.filter(({ event }) => event !== "replay" && event !== "cancel");

const t = withHoldshort();
const cleanUps = [];
const later = (cleanUp) => cleanUps.unshift(cleanUp);
afterAll(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));

async function setUp(via, protocol) {
  const agent = await t.addAgent();
  const ledger = join(t.install.folder, agent.name);
  const server = await reach("bank", via, { LEDGER: ledger }, later);
  const start = (env) => connect(server, { ...agent.env, ...env }, PROTOCOLS[protocol], later);
  return { label: `${via} ${protocol}`, query: `agent=${agent.name}`, ledger, start, proxy: await start() };
}

let setUps;
beforeAll(async () => {
  const rules = [{ name: "soon", when: { tool: "pay_soon" }, effect: "review", deadline: "1s" }];
  await t.install.runJson(["policy", "apply", "-"], { input: JSON.stringify({ rules }) });
  setUps = await Promise.all([setUp("stdio", 2025), setUp("http", 2025), setUp("http", 2026)]);
});

async function run({ turns, event, fields }, way) {
  const { label, query, ledger } = way;
  const earlier = (await t.reviews(query)).length;
  writeFileSync(ledger, "");
  const ran = () => readFileSync(ledger, "utf8").split("\n").filter(Boolean).sort();
  const away = event === "server_down" && (await way.start({ HOLDSHORT_URL: await standIn() }));
  const send = (call) =>
    (away || way.proxy).client.callTool({ name: fields ? "pay_soon" : "pay", arguments: call.arguments });

  for (const calls of turns) {
    const before = ran();
    let results = Promise.all(calls.map(send));
    const pending = calls[0].decision ? await t.pending(query, calls.length) : [];
    expect(ran(), label).toEqual(before);
    if (event === "restart") {
      process.kill(way.proxy.pid, "SIGKILL");
      await expect(results).rejects.toThrow();
    }
    const reviewOf = (call) => pending.find(({ tool_call }) => tool_call.arguments.amount === call.arguments.amount);
    for (const call of calls.filter(({ decision }) => decision).reverse()) {
      const { type, ...decision } = call.decision;
      expect(reviewOf(call).tool_call.arguments, label).toEqual(call.arguments);
      ok(await t.manager.decide(reviewOf(call), type, { confirm: true, ...decision }));
    }
    if (event === "restart") {
      way.proxy = await way.start();
      results = Promise.all(calls.map(send));
    }
    // The proxy puts a notice after the result, and the adapters put it before.
    const told = (await results).map(({ content }) => textOf({ content: content.toReversed() }));
    expect(told, label).toEqual(calls.map((call) => expect.stringMatching(new RegExp(call.told, "s"))));
  }

  const calls = turns.flat();
  expect(ran(), label).toEqual(calls.flatMap((call) => (call.ran ? JSON.stringify(call.ran) : [])).sort());
  const endings = calls.flatMap(({ status, outcome }) => (status ? `${status} ${outcome}` : [])).sort();
  const recorded = async () =>
    (await t.reviews(query)).slice(earlier).map(({ status, outcome }) => `${status} ${outcome?.status ?? null}`);
  await until(async () => !(await recorded()).includes("resumed null"), "the outcomes");
  expect((await recorded()).sort(), label).toEqual(endings);
}

test.each(applicable)("$name", (each) => Promise.all(setUps.map((way) => run(each, way))));
