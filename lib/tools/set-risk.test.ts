import { expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { auditOf } from "@/test/accounts";
import { agentClient, withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { readRegistry } from "./read-registry";
import { setToolRisk } from "./set-risk";

const t = withApi();

const register = async (agent, ...tools) => ok(await agent.send("PUT", "/tools", { tools })).tools[0]?.risk;
const set = (agent, risk, by = COMMAND_LINE) => setToolRisk(by, { agent: agent.name, tool: "pay", risk });

test("a lowered risk outlasts the same list, and gives way to a higher declaration", async () => {
  const agent = await agentClient();
  await register(agent, { name: "pay", risk: "high" });
  const rows = await auditOf(async () => {
    await set(agent, "low");
    await set(agent, "low");
    expect(await register(agent, { name: "pay", risk: "high" })).toBe("low");
  });
  expect(rows).toMatchObject([{ action: "tool.risk_changed", data: { tool: "pay", from: "high", to: "low" } }]);
  expect((await agent.create(call("pay", {}))).risk).toBe("low");

  await register(agent);
  expect(await register(agent, { name: "pay", risk: "high", version: "2" })).toBe("low");
  expect(await register(agent, { name: "pay", risk: "medium" })).toBe("low");
  expect(await register(agent, { name: "pay", risk: "high" })).toBe("high");
});

test("a lowered risk outlasts another process's tools, and a restart after them", async () => {
  const agent = await agentClient();
  const add = async (tool) => ok(await agent.send("POST", "/tools", { tools: [tool] })).tools;
  await add({ name: "pay", risk: "high" });
  await set(agent, "low");
  await add({ name: "ship" });
  expect(await add({ name: "pay", risk: "high" })).toMatchObject([{ name: "pay", risk: "low" }, { name: "ship" }]);
});

test("a raised risk outlasts any declaration", async () => {
  const agent = await agentClient();
  await register(agent, { name: "pay" });
  await set(agent, "critical");
  expect(await register(agent, { name: "pay", risk: "low" })).toBe("critical");
});

test("only an admin sets a risk, and only that of a listed tool", async () => {
  await expect(set(t.agent, "low")).rejects.toMatchObject({ code: "not_found" });
  await register(t.agent, { name: "pay", risk: "high" });
  await expect(set(t.agent, "none")).rejects.toMatchObject({ code: "invalid_request" });
  for (const { actor } of [t.agent, t.manager]) {
    await expect(set(t.agent, "low", actor)).rejects.toMatchObject({ code: "forbidden" });
    await expect(readRegistry(actor, t.agent.name)).rejects.toMatchObject({ code: "forbidden" });
  }
});

test("a registry is shown without its secrets, and an empty one is told from none", async () => {
  const agent = await agentClient();
  const read = async () => (await readRegistry(COMMAND_LINE, agent.name)).tools;
  expect(await read()).toBeNull();
  await register(agent);
  expect(await read()).toEqual([]);
  await register(agent, { name: "pay", input_schema: { properties: { password: { default: "open-sesame-now" } } } });
  const [{ input_schema }] = await read();
  expect(input_schema).toContain("password");
  expect(input_schema).not.toContain("open-sesame-now");
});

test("an admin is told which schemas cannot be read", async () => {
  const agent = await agentClient();
  await register(agent, { name: "a", input_schema: { type: "OBJECT" } }, { name: "b", input_schema: { required: 1 } });
  const { tools } = await readRegistry(COMMAND_LINE, agent.name);
  expect(tools.map(({ unreadable }) => unreadable)).toEqual([null, expect.stringContaining("at /required")]);
});
