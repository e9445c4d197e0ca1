import { randomUUID } from "node:crypto";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { expect, test } from "vitest";
import { z } from "zod";
import { until, withHoldshort } from "../holdshort";
import { connect, inPackage, PROTOCOLS, reach } from "./connect";

const t = withHoldshort();
const NOTICE = expect.stringMatching(/changed from "old" to "new"/);
const PLAIN = { args: ["--", process.execPath, inPackage("test/mcp/servers/plain.mjs")] };

async function listed(server, options) {
  const { client } = await connect(server, t.env, options);
  return { client, tools: (await client.listTools()).tools };
}

/** Makes a call with `send` and decides it. An edit changes its value to "new". */
async function decided(send, name, value, type = "approve") {
  const id = randomUUID();
  const query = `q=${id}`;
  const fields = { edit: { arguments: { id, value: "new" } }, reject: { note: "Not today" } }[type];
  const [reply] = await Promise.all([send({ name, arguments: { id, value } }), t.decide(query, type, fields)]);
  const outcome = async () => (await t.reviews(query))[0].outcome;
  return { reply, outcome, ending: () => until(outcome, "the outcome") };
}

test.each([
  [2025, "stdio"],
  [2026, "http"],
])("under the %s protocol on %s, structured content holds the notice and fits its schema", async (protocol, via) => {
  const { client } = await listed(await reach("results", via), PROTOCOLS[protocol]);
  const data = async (...call) => (await decided((params) => client.callTool(params), ...call)).reply.structuredContent;
  const tree = { value: "new", children: [{ value: "new", children: [] }] };
  expect(await data("flat", "old", "edit")).toEqual({ holdshort_notice: NOTICE, value: "new" });
  expect(await data("list", "old", "edit")).toEqual({ holdshort_notice: NOTICE, result: ["new"] });
  // Under the 2025 protocol, the server itself wraps what its schema does not call an object.
  expect(await data("union", "old", "edit")).toEqual({ holdshort_notice: NOTICE, ...(await data("union", "new")) });
  expect(await data("flat", "new")).toEqual({ value: "new" });
  if (protocol === 2026) expect(await data("union", "new")).toEqual(tree);
});

test.each(["stdio", "http"])("on %s, a task of the 2026 protocol is recorded as it ends", async (via) => {
  const tasks = new TasksClientExtension();
  await listed(await reach("results", via), { ...PROTOCOLS[2026], extensions: [tasks] });
  const start = (...how) => decided((params) => tasks.callTool(params), "job", ...how);

  const forgotten = await start("fail");
  const edited = await start("old", "edit");
  expect((await tasks.waitFor(edited.reply.task.taskId)).result.structuredContent.holdshort_notice).toEqual(NOTICE);
  expect((await edited.ending()).status).toBe("succeeded");

  const erring = await start("error");
  await tasks.waitFor(erring.reply.task.taskId);
  expect((await erring.ending()).status).toBe("failed");

  const cancelled = await start("wait");
  expect([(await tasks.get(cancelled.reply.task.taskId)).status, await cancelled.outcome()]).toEqual(["working", null]);
  await tasks.cancel(cancelled.reply.task.taskId);
  expect(await cancelled.ending()).toMatchObject({ status: "failed", error: "The task was cancelled." });

  expect((await start("old", "reject")).reply.result.content[0].text).toContain("Not today");
  expect(await forgotten.ending()).toMatchObject({ status: "failed", error: { message: "The disk is full." } });
});

test("a task of the 2025 protocol is recorded as it ends, and a rejected one has its reason", async () => {
  const { client } = await listed(PLAIN);
  const ask = (method, params) => client.request({ method, params }, z.looseObject({}));
  const start = (...how) => decided((params) => ask("tools/call", { ...params, task: {} }), "job", ...how);

  const edited = await start("old", "edit");
  expect((await ask("tasks/result", { taskId: "new" })).content).toMatchObject([{ text: "new" }, { text: NOTICE }]);
  expect((await edited.ending()).status).toBe("succeeded");
  for (const [taskId, method] of [
    ["fail", "tasks/get"],
    ["error", "tasks/get"],
    ["wait", "tasks/cancel"],
  ]) {
    const { ending } = await start(taskId);
    await ask(method, { taskId });
    expect((await ending()).status).toBe("failed");
  }
  await expect(start("old", "reject")).rejects.toThrow("Not today");
});

test.each(["stdio", "http"])(
  "on %s, a call of two rounds has one review, and no key reaches the server",
  async (via) => {
    const { name, env } = await t.addAgent();
    const { client } = await connect(await reach("asking", via), env, PROTOCOLS[2026]);
    const result = client.callTool({ name: "two_rounds", arguments: { n: 1 } });
    await t.decide(`agent=${name}`, "edit", { arguments: { n: 2 } });
    expect((await result).content[0].text).toBe("n=2 key=undefined");
    expect(await t.reviews(`agent=${name}`)).toHaveLength(1);
  },
);

test("Infinity, NaN and a broken schema hold up no tool", async () => {
  const { client, tools } = await listed(PLAIN);
  expect(tools).toMatchObject([{ description: "Up to Infinity, or NaN" }, { name: "broken" }, { name: "job" }]);
  for (const name of ["measure", "broken"]) {
    const { reply, ending } = await decided((params) => client.callTool(params), name, "old");
    expect(reply.structuredContent).toEqual({ most: Number.POSITIVE_INFINITY, mean: null });
    expect((await ending()).status).toBe("succeeded");
  }
  const [{ warnings }] = await t.reviews("tool=measure");
  expect(JSON.stringify(warnings)).not.toMatch(/unchecked|cannot be read|not checked/i);
  const wrong = await client.callTool({ name: "measure", arguments: { n: "many" } });
  expect(wrong).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("did not run") }] });
});
