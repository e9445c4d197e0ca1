import { expect, test } from "vitest";
import { agentKeys } from "@/db/schema";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { authenticate } from "@/lib/credentials/authenticate";
import { auditOf, lapse, race } from "@/test/accounts";
import { newAgent, newUser } from "@/test/actors";
import { withRuntime } from "@/test/database";
import { addAgent } from "./add-agent";
import { listAgents } from "./list-agents";
import { listAgentNames } from "./list-names";
import { revokeKey } from "./revoke-key";
import { rotateKey } from "./rotate-key";

withRuntime();

const keysOf = async (name) => (await listAgents(COMMAND_LINE)).find((agent) => agent.name === name).keys;
const rotate = (name, graceHours) => rotateKey(COMMAND_LINE, name, { grace_hours: graceHours });

test("an admin adds an agent and gets its key", async () => {
  const admin = await newUser("admin");
  let key;
  const rows = await auditOf(async () => ({ key } = await addAgent(admin, "Deploy_bot-1.2")));
  expect(key).toMatch(/^hs_agent_[0-9a-f]{48}$/);
  expect(rows).toEqual([
    { action: "agent.created", by: admin.email, data: { agent: "Deploy_bot-1.2", hint: key.slice(-4) } },
  ]);
  expect(await listAgentNames()).toContain("Deploy_bot-1.2");
});

test.each(["", "..", "two words", "a/b", "é", "a\0", "x".repeat(65), 7])("the name %j is refused", async (name) => {
  await expect(addAgent(COMMAND_LINE, name)).rejects.toMatchObject({ details: { errors: [{ pointer: "/name" }] } });
});

test("one name makes one agent, even in a race", async () => {
  expect(await race([1, 2, 3].map(() => addAgent(COMMAND_LINE, "twin")))).toEqual(["conflict", "conflict", "ok"]);
  expect(await keysOf("twin")).toHaveLength(1);
});

test("rotating with no grace ends the old key at once", async () => {
  const { id, name, key: old } = await newAgent();
  let key;
  const rows = await auditOf(async () => ({ key } = await rotate(name, 0)));
  expect(await authenticate(old)).toBeNull();
  expect(await authenticate(key)).toMatchObject({ id, name });
  expect(rows).toMatchObject([{ action: "key.rotated", data: { agent: name, grace_hours: 0 } }]);
});

test("with a grace period both keys work until it ends", async () => {
  const { name, key: old } = await newAgent();
  const { key } = await rotate(name, 1);
  expect(await authenticate(old)).toMatchObject({ name });
  await lapse(agentKeys, "expiresAt");
  expect(await authenticate(old)).toBeNull();
  expect(await authenticate(key)).toMatchObject({ name });
  expect(await keysOf(name)).toMatchObject([{ hint: key.slice(-4), expires_at: null }]);
});

test("a second rotation never lengthens a grace period", async () => {
  const { name } = await newAgent();
  await rotate(name, 1);
  const [, old] = await keysOf(name);
  await rotate(name, 168);
  expect(await keysOf(name)).toContainEqual(old);
});

test("parallel rotations leave one key", async () => {
  const { name } = await newAgent();
  const issued = await Promise.all([1, 2, 3, 4].map(() => rotate(name, 0)));
  expect((await Promise.all(issued.map(({ key }) => authenticate(key)))).filter(Boolean)).toHaveLength(1);
});

test("a key is revoked once, and the agent can be given another", async () => {
  const { name, key } = await newAgent();
  const [{ id: keyId, hint }] = await keysOf(name);
  const rows = await auditOf(async () => {
    expect(await race([1, 2].map(() => revokeKey(COMMAND_LINE, { name, keyId })))).toEqual(["not_found", "ok"]);
    expect(await authenticate(key)).toBeNull();
    expect(await keysOf(name)).toEqual([]);
    await rotate(name, 0);
  });
  expect(rows).toMatchObject([
    { action: "key.revoked", data: { agent: name, hint } },
    { action: "key.refused" },
    { action: "key.created" },
  ]);
});

test("bad input changes no key", async () => {
  const [{ name, key }, other] = [await newAgent(), await newAgent()];
  const [{ id: keyId }] = await keysOf(name);
  for (const hours of [-1, 169, 0.5, "1"]) expect(await race([rotate(name, hours)])).toEqual(["invalid_request"]);
  expect(await race([revokeKey(COMMAND_LINE, { name, keyId: "1" })])).toEqual(["invalid_request"]);
  expect(await race([revokeKey(COMMAND_LINE, { name: other.name, keyId })])).toEqual(["not_found"]);
  expect(await race([rotate("nobody", 0)])).toEqual(["not_found"]);
  expect(await authenticate(key)).toMatchObject({ name });
});

test.each(["operator", "manager", "auditor", "agent"])("the %s may not manage agents", async (holder) => {
  const actor = await (holder === "agent" ? newAgent() : newUser(holder));
  const { name } = await newAgent();
  const [{ id: keyId }] = await keysOf(name);
  const calls = [
    addAgent(actor, "refused"),
    listAgents(actor),
    rotateKey(actor, name, { grace_hours: 0 }),
    revokeKey(actor, { name, keyId }),
  ];
  expect(await race(calls)).toEqual(calls.map(() => "forbidden"));
});
