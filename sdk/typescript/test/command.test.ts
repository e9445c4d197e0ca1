import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, onTestFinished, test } from "vitest";
import { ok, runNode, until, withHoldshort } from "./holdshort";

const t = withHoldshort();
const inPackage = (path) => join(import.meta.dirname, "..", path);
const COMMAND = inPackage("dist/command/main.js");
const exec = promisify(execFile);
const finished = (query) => until(async () => (await t.reviews(`${query}&status=finished`))[0], "the outcome");

describe("the MCP proxy", () => {
  const MODERN = { versionNegotiation: { mode: "auto" } };

  async function connect({ flags = [], options } = {}) {
    const order = randomUUID();
    const ledger = join(t.install.folder, order);
    const args = [COMMAND, "mcp", ...flags, "--", process.execPath, inPackage("examples/mcp-server.mjs")];
    const client = new Client({ name: "test", version: "1" }, options);
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args, env: { ...t.env, LEDGER: ledger } }),
    );
    onTestFinished(() => client.close());
    return {
      client,
      order,
      query: `q=${order}`,
      ran: () =>
        existsSync(ledger) ? readFileSync(ledger, "utf8").trim().replaceAll(`${order} `, "").split("\n") : [],
      async refund(amount, how) {
        const { content, isError = false } = await client.callTool(
          { name: "issue_refund", arguments: { order, amount } },
          how,
        );
        return { isError, text: content.map(({ text }) => text).join("\n") };
      },
    };
  }

  test.each([
    ["2025", undefined],
    ["2026", MODERN],
  ])("under the %s protocol, parallel calls each get their own decision", async (_, options) => {
    const { client, refund, ran, query, order } = await connect({ options });
    expect((await client.listTools()).tools).toMatchObject([
      { name: "issue_refund", inputSchema: { required: ["order", "amount"] } },
    ]);
    const results = Promise.all([1, 2, 3, 4, 0].map((amount) => refund(amount)));
    const reviews = await t.pending(query, 5);
    const decide = (amount, ...how) =>
      t.manager.decide(
        reviews.find(({ tool_call }) => tool_call.arguments.amount === amount),
        ...how,
      );
    expect((await decide(2, "edit", { arguments: { order, amount: 9000 } })).json.code).toBe("invalid_arguments");
    ok(await decide(4, "answer", { answer: "Offer credit" }));
    ok(await decide(3, "reject", { note: "A duplicate" }));
    ok(await decide(2, "edit", { arguments: { order, amount: 20 } }));
    for (const amount of [1, 0]) ok(await decide(amount, "approve"));
    expect(await results).toEqual([
      { isError: false, text: `Refunded 1 on order ${order}.` },
      { isError: false, text: expect.stringMatching(/^Refunded 20 .*changed from 2 to 20/s) },
      { isError: true, text: expect.stringContaining("A duplicate") },
      { isError: true, text: expect.stringContaining("Offer credit") },
      { isError: true, text: expect.stringContaining("nothing to refund") },
    ]);
    expect(ran().sort()).toEqual(["1", "20"]);
    expect((await finished(`${query}&outcome=failed`)).tool_call.arguments.amount).toBe(0);
  });

  test("a slow decision reaches the repeated call, and only that one", async () => {
    const { refund, ran, query } = await connect({ flags: ["--wait", "0.3"] });
    const pending = { isError: true, text: expect.stringMatching(/has not run.*still waiting.*Repeat/) };
    for (const _ of [1, 2]) expect(await refund(5)).toEqual(pending);
    expect(await t.reviews(query)).toHaveLength(1);
    await t.decide(query, "approve");
    expect([ran(), (await refund(5)).isError, await refund(5), ran()]).toEqual([[], false, pending, ["5"]]);
  });

  test("a call that its client gave up on is never forwarded, until it is repeated", async () => {
    const { client, refund, ran, query } = await connect();
    const giveUp = new AbortController();
    const abandoned = refund(5, { signal: giveUp.signal }).catch(() => "gave up");
    await t.pending(query);
    giveUp.abort();
    expect(await abandoned).toBe("gave up");
    await client.listTools();
    await t.decide(query, "approve");
    expect([(await refund(5)).isError, ran(), (await t.reviews(query)).length]).toEqual([false, ["5"], 1]);
  });

  test.each([
    ["two servers that differ only in their environment have a review each", [], 2],
    ["a named server keeps its review when its environment changes", ["--name", "billing"], 1],
  ])("%s", async (_, flags, count) => {
    const order = randomUUID();
    // Each connection has a LEDGER of its own.
    for (const { client } of await Promise.all([1, 2].map(() => connect({ flags: ["--wait", "0.1", ...flags] }))))
      await client.callTool({ name: "issue_refund", arguments: { order, amount: 5 } });
    expect(await t.reviews(`q=${order}`)).toHaveLength(count);
  });

  test("its example runs", async () => {
    const program = runNode([inPackage("examples/mcp-client.mjs")], t.env);
    await t.decide("q=sample-1042", "approve");
    expect(await program.ended).toMatchObject({ code: 0, stdout: "Refunded 80 on order sample-1042.\n" });
  });
});

test("the packed package, installed elsewhere, runs an example and its command", async () => {
  const cwd = join(t.install.folder, "elsewhere");
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), "{}");
  copyFileSync(inPackage("examples/guard.mjs"), join(cwd, "guard.mjs"));
  // Already built, and other tests are reading the build.
  const { stdout: file } = await exec("npm", ["pack", "--silent", "--ignore-scripts", inPackage("")], { cwd });
  await exec("npm", ["install", "--silent", "--prefer-offline", "--no-audit", file.trim()], { cwd });
  expect(["ai", "next", "@langchain"].filter((name) => existsSync(join(cwd, "node_modules", name)))).toEqual([]);
  expect((await exec(join(cwd, "node_modules/.bin/holdshort-agent"), ["--help"])).stdout).toContain("claude-hook");

  const { name, env } = await t.addAgent();
  const program = runNode(["guard.mjs"], env, { cwd });
  await t.decide(`agent=${name}`, "edit", { arguments: { order: 1042, amount: 8 } });
  expect((await program.ended).stdout).toBe("Refunded 8 on order 1042.\n");
});
