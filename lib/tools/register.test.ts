import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { beforeEach, expect, test } from "vitest";
import { agents, audit } from "@/db/schema";
import { parseJson } from "@/lib/base/json/parse";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { withRuntime } from "@/test/database";
import { fromPlain } from "@/test/json";
import { findTool } from "./find";
import { listTools } from "./list";
import { MAX_TOOLS } from "./read-tools";
import { registerTools } from "./register";

withRuntime();

let agent;
beforeEach(async () => {
  const [row] = await runtime().db.insert(agents).values({ name: randomUUID() }).returning();
  agent = { type: "agent", id: row.id, name: row.name };
});

const register = (...tools) => registerTools(agent, fromPlain({ tools }));
const add = (...tools) => registerTools(agent, fromPlain({ tools }), { keepOthers: true });
const find = (name) => findTool(runtime().db, agent.name, name);
const audited = async () =>
  (await runtime().db.select().from(audit).where(eq(audit.actorId, agent.id)).orderBy(audit.id)).map((row) => row.data);

test("other spellings are read, and a schema keeps its digits", async () => {
  const schema = '{"properties":{"n":{"maximum":10.10}}}';
  const body = `{"tools":[{"name":"b\\u0000","parameters":true},{"name":"a","version":1.10,"risk":"HIGH","inputSchema":${schema}}]}`;
  const registered = await registerTools(agent, parseJson(body));
  expect(registered.tools).toEqual([
    { name: "a", version: "1.10", description: null, input_schema: schema, risk: "high", read_only_hint: false },
    { name: "b\0", version: null, description: null, input_schema: "true", risk: null, read_only_hint: false },
  ]);
  expect(await listTools(agent)).toEqual({ tools: registered.tools });
  expect((await find("b\0")).tool).toMatchObject({ inputSchema: "true" });
});

test("an empty list is still a registry", async () => {
  expect(await find("a")).toEqual({ hasRegistry: false, tool: null });
  await register();
  expect(await find("a")).toEqual({ hasRegistry: true, tool: null });
  expect(await audited()).toHaveLength(1);
});

test("the audit row says what changed, and a retry writes none", async () => {
  await register({ name: "a", version: "1", input_schema: { type: "object", required: [] } }, { name: "b" });
  await register({ name: "b" }, { name: "a", version: "1", input_schema: { required: [], type: "object" } });
  await register({ name: "a", version: "2", input_schema: { type: "object", required: [] } }, { name: "c" });
  expect((await audited()).slice(1)).toEqual([
    {
      count: 2,
      added: [{ name: "c", version: null, risk: null }],
      removed: ["b"],
      changed: [{ tool: "a", field: "version", was: "1", now: "2" }],
    },
  ]);
  expect((await find("b")).tool).toBeNull();
});

test("an agent can raise a risk, and has no way to lower it", async () => {
  await register({ name: "a", risk: "high" });
  await register({ name: "a", risk: "low" });
  await register({ name: "a" });
  await register();
  expect((await register({ name: "a", risk: "low" })).tools[0].risk).toBe("high");
  await register({ name: "a", risk: "critical" });
  expect((await find("a")).tool.risk).toBe("critical");
});

test("of competing lists, one stands whole", async () => {
  await Promise.all(Array.from({ length: 8 }, (_, i) => register({ name: `a${i}` }, { name: "z", version: i })));
  const { tools } = await listTools(agent);
  expect(tools.map(({ name }) => name)).toEqual([`a${tools[1].version}`, "z"]);
  expect(await audited()).toHaveLength(8);
});

test("tools that are added at the same time all stay, and one that was removed does not come back", async () => {
  await register({ name: "gone" });
  await register({ name: "a", version: "1" });
  await Promise.all(["b", "c", "d", "e"].map((name) => add({ name })));
  const { tools } = await add({ name: "a", version: "2" });
  expect(tools.map(({ name, version }) => name + (version ?? ""))).toEqual(["a2", "b", "c", "d", "e"]);
  expect(await listTools(agent)).toEqual({ tools });
  expect((await audited()).at(-1)).toMatchObject({ count: 5, added: [], removed: [] });
});

test("adding cannot take a registry past its limit", async () => {
  await register(...Array.from({ length: MAX_TOOLS }, (_, i) => ({ name: `t${i}` })));
  await expect(add({ name: "more" })).rejects.toMatchObject({ details: { errors: [{ pointer: "/tools" }] } });
  expect((await add({ name: "t0", version: "2" })).tools).toHaveLength(MAX_TOOLS);
});

test.each([
  [{ name: "a" }, "invalid_request", "/tools/1/name"],
  [{}, "invalid_request", "/tools/1/name"],
  ["b", "invalid_request", "/tools/1"],
  [{ name: "b", risk: "severe" }, "invalid_request", "/tools/1/risk"],
])("%j is refused and nothing is stored", async (tool, code, pointer) => {
  await expect(register({ name: "a" }, tool)).rejects.toMatchObject({ code, details: { errors: [{ pointer }] } });
  expect((await find("a")).hasRegistry).toBe(false);
});

test("a schema that cannot be read is registered with a warning, beside the other tools", async () => {
  const { tools, warnings } = await register(
    { name: "a", input_schema: { type: "OBJECT", required: null } },
    { name: "b", inputSchema: { required: "x" } },
    { name: "c", input_schema: "" },
    { name: "d", input_schema: { description: "x".repeat(200_000) } },
  );
  expect(tools.map(({ name }) => name)).toEqual(["a", "b", "c", "d"]);
  expect(warnings.map(({ pointer }) => pointer)).toEqual([
    "/tools/1/inputSchema/required",
    "/tools/2/input_schema",
    "/tools/3/input_schema",
  ]);
});

test("the lists of OpenAI and Gemini are read, and so is a schema that was sent as text", async () => {
  const schema = { required: ["n"] };
  const { tools } = await register(
    { type: "function", function: { name: "a", parameters: schema }, risk: "high" },
    { name: "b", parametersJsonSchema: schema },
    { name: "c", input_schema: JSON.stringify(schema) },
  );
  expect(tools.map(({ input_schema }) => input_schema)).toEqual(Array(3).fill(JSON.stringify(schema)));
  expect(tools[0]).toMatchObject({ name: "a", risk: "high" });
});

test("only an agent has a registry", async () => {
  await expect(registerTools(COMMAND_LINE, fromPlain({ tools: [] }))).rejects.toMatchObject({ code: "forbidden" });
  await expect(listTools(COMMAND_LINE)).rejects.toMatchObject({ code: "forbidden" });
});
