import { randomUUID } from "node:crypto";
import { McpServer } from "@modelcontextprotocol/server";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { ok, runNode, until, withHoldshort } from "../holdshort";
import { COMMAND, connect, inPackage, overHttp, PROTOCOLS, textOf } from "./connect";
import { serveHttp, TOKEN } from "./http-server";

const t = withHoldshort();
const failure = (pattern) => ({ isError: true, content: [{ text: expect.stringMatching(pattern) }] });

/** A server whose `ship` reports progress, and waits for `finish()` if the call says `slow`. */
async function start(protocol, how) {
  const world = { runs: [], tools: ["ship"], finish() {} };
  const inputSchema = z.object({
    id: z.string(),
    region: z.string().meta({ "x-mcp-header": "Region" }).optional(),
    slow: z.boolean().optional(),
  });
  async function ship(args, { mcpReq }) {
    world.runs.push({ args, signal: mcpReq.signal });
    const finished = new Promise((resolve) => (world.finish = resolve));
    const progressToken = mcpReq._meta?.progressToken;
    if (progressToken !== undefined)
      await mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress: 1 } });
    if (args.slow) await finished;
    return { content: [{ type: "text", text: `Shipped to ${args.region} with ${TOKEN}.` }] };
  }
  const remote = await serveHttp(() => {
    const server = new McpServer({ name: "shipping", version: "1.0.0" });
    for (const name of world.tools) server.registerTool(name, { inputSchema }, ship);
    return server;
  }, how);
  onTestFinished(remote.close);
  const proxy = await connect(overHttp(remote), t.env, PROTOCOLS[protocol]);

  /** Makes a call and approves it. `progress` resolves once the client has heard that the tool is at work. */
  async function approved(args, options, name = "ship") {
    const id = randomUUID();
    let onprogress;
    const progress = new Promise((resolve) => (onprogress = resolve));
    const result = proxy.client.callTool({ name, arguments: { id, ...args } }, { onprogress, ...options });
    await t.decide(`q=${id}`, "approve");
    const review = async () => (await t.reviews(`q=${id}`))[0];
    return { result, progress, review, outcome: () => until(async () => (await review()).outcome, "the outcome") };
  }
  return Object.assign(world, proxy, { remote, approved });
}

describe.each([2025, 2026])("under the %s protocol", (protocol) => {
  test("an edit reaches the body and the headers, and each credential goes only where it belongs", async () => {
    const { client, remote, runs, log } = await start(protocol);
    const id = randomUUID();
    const result = client.callTool({ name: "ship", arguments: { id, region: "Paris" } });
    await t.decide(`q=${id}`, "edit", { arguments: { id, region: "Köln" } });
    expect(textOf(await result)).toMatch(/^Shipped to Köln.*changed from "Paris" to "Köln"/s);
    expect(runs).toMatchObject([{ args: { id, region: "Köln" } }]);

    const [review] = await until(async () => {
      const reviews = await t.reviews(`q=${id}`);
      return reviews[0].outcome && reviews;
    }, "the outcome");
    const stored = ok(await t.manager.get(`/reviews/${review.id}`));
    expect(textOf(stored.outcome.result)).toBe("Shipped to Köln with [hidden].");
    expect(stored.payload.context_snapshot.server).toBe(new URL(remote.url).origin);
    await client.close();
    expect(JSON.stringify(stored) + log()).not.toContain(TOKEN);
    const sent = remote.requests.map(({ headers, url, body }) => [headers, url, body]);
    expect(JSON.stringify(sent)).not.toContain(t.env.HOLDSHORT_API_KEY);
    expect(remote.sessions.size).toBe(0);
  });

  test("progress, a cancellation and a change of tools get through", async () => {
    const { client, remote, runs, tools, approved } = await start(protocol);
    const giveUp = new AbortController();
    const slow = await approved({ slow: true }, { signal: giveUp.signal });
    expect(await slow.progress).toMatchObject({ progress: 1 });
    giveUp.abort();
    await expect(slow.result).rejects.toThrow();
    await until(() => runs[0].signal.aborted, "the tool to be cancelled");

    const changed = new Promise((heard) => client.setNotificationHandler("notifications/tools/list_changed", heard));
    if (protocol === 2026) await client.listen({ toolsListChanged: true });
    tools.push("ship_again");
    for (const { server } of remote.sessions.values())
      server.registerTool("ship_again", {}, () => ({ content: [{ type: "text", text: "Shipped" }] }));
    remote.toolsChanged();
    await changed;
    expect(textOf(await (await approved({}, {}, "ship_again")).result)).toContain("Shipped");
    expect((await slow.review()).outcome).toBeNull();
  });

  test("a call that may have run is neither sent again nor recorded, and one that was refused is failed", async () => {
    const { remote, runs, approved } = await start(protocol);
    const broken = await approved({ slow: true });
    await broken.progress;
    remote.calls()[0].response.destroy();
    expect(await broken.result).toMatchObject(failure(/whether it took effect is not known.*broke off/));

    const answered = (answer) => {
      remote.intercept = ({ message, response }) => message.method === "tools/call" && answer(response);
      return approved({});
    };
    const doubtful = [broken];
    for (const answer of [(it) => it.writeHead(504).end(), (it) => it.destroy(), (it) => it.writeHead(202).end()]) {
      doubtful.push(await answered(answer));
      expect(await doubtful.at(-1).result).toMatchObject(failure(/whether it took effect is not known/));
    }
    const refused = await answered((response) => response.writeHead(401).end());
    expect(await refused.result).toMatchObject(failure(/^ship did not run.*HTTP 401/));
    expect((await refused.outcome()).status).toBe("failed");
    for (const { review } of doubtful) expect((await review()).outcome).toBeNull();
    expect([remote.calls().length, runs.length]).toEqual([5, 1]);
  });

  test("nobody is asked about a call to a server that has died", async () => {
    const { client, remote } = await start(protocol);
    await client.listTools();
    await remote.close();
    const id = randomUUID();
    const result = await client.callTool({ name: "ship", arguments: { id } });
    expect([result, await t.reviews(`q=${id}`)]).toMatchObject([failure(/^ship did not run.*ECONNREFUSED/), []]);
  });
});

test("a broken stream that can be resumed gives the result of the one run", async () => {
  const world = await start(2025, { resumable: true });
  const { result, progress, outcome } = await world.approved({ slow: true, region: "Oslo" });
  await progress;
  world.remote.calls()[0].response.destroy();
  world.finish();
  expect([textOf(await result), (await outcome()).status]).toEqual([expect.stringContaining("Oslo"), "succeeded"]);
  expect(world.remote.calls()).toHaveLength(1);
});

test("a session that has ended is replaced, and an approved call is not carried into the new one", async () => {
  const { client, remote, runs, approved } = await start(2025, { json: true });
  await client.listTools();
  remote.sessions.clear();
  await Promise.all([client.ping(), client.ping()]);
  expect(remote.sessions.size).toBe(1);

  remote.intercept = ({ message }) => void (message.method === "tools/call" && remote.sessions.clear());
  const lost = await approved({});
  expect(await lost.result).toMatchObject(failure(/^ship did not run.*ended its session/));
  expect([(await lost.outcome()).status, runs]).toEqual(["failed", []]);
  remote.intercept = undefined;
  expect(textOf(await (await approved({})).result)).toContain("Shipped");
});

test.each([
  ["application/json", (json) => json],
  ["text/event-stream", (json) => `: hello\r\n\r\n${json.replace(/^/gm, "data: ")}\r\n\r\n`],
])("numbers keep every digit, both ways, in %s", async (type, frame) => {
  const { remote } = await start(2025);
  const { child, output } = runNode([COMMAND, "mcp", "--url", remote.url], { ...t.env, ...overHttp(remote).env });
  const numbers = '"big":9007199254740993,"fine":0.1000000000000000000001';
  const reply = `{"jsonrpc":"2.0","id":9007199254740995,\n"result":{"structuredContent":{${numbers},"most":Infinity}}}`;
  remote.intercept = ({ message, response }) =>
    message.method === "tools/call" && response.writeHead(200, { "content-type": type }).end(frame(reply));

  const id = randomUUID();
  const args = `{"id":"${id}",${numbers},"whole":1.0}`;
  const hello = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params: hello })}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":9007199254740995,"method":"tools/call","params":{"name":"ship","arguments":${args}}}
`);
  await t.decide(`q=${id}`, "approve");
  await until(() => output.stdout.includes("structuredContent"), "the result");
  expect(remote.calls()[0].body).toContain(`"arguments":${args}`);
  expect(output.stdout).toContain(`"id":9007199254740995,"result":{"structuredContent":{${numbers},"most":1e999}}}\n`);
});

test("its example runs", async () => {
  const program = runNode([inPackage("examples/mcp-remote.mjs")], t.env);
  await t.decide("q=sample-2077", "approve");
  expect(await program.ended).toMatchObject({ code: 0, stdout: "Refunded 80 on order sample-2077.\n" });
});
