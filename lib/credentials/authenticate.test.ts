import { eq, sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { agentKeys, tokens } from "@/db/schema";
import { bypassCaches } from "@/lib/base/cache";
import { runtime } from "@/lib/base/runtime";
import { newAgent, newUser } from "@/test/actors";
import { withRuntime } from "@/test/database";
import { authenticate } from "./authenticate";

withRuntime();

test("a key names its agent and a token its user", async () => {
  const { key } = await newAgent("billing-bot");
  const { token, email } = await newUser("operator");
  expect(await authenticate(key)).toEqual({ type: "agent", id: expect.any(String), name: "billing-bot" });
  expect(await authenticate(token)).toMatchObject({ email, role: "operator", queues: ["default"], via: "api" });
});

test("anything else names nobody", async () => {
  const { key } = await newAgent();
  const wrong = ["", "hs_agent_", "hs_user_\0", key.slice(0, -1), `${key} `, key.replace("hs_agent_", "hs_user_")];
  for (const credential of wrong) expect(await authenticate(credential)).toBeNull();
});

test.each([
  ["key", agentKeys, agentKeys.agentId, () => newAgent()],
  ["token", tokens, tokens.userId, () => newUser("operator")],
])("the use of a %s is recorded at most once a minute", async (kind, table, owner, create) => {
  const { db } = runtime();
  const caller = await create();
  const mine = eq(owner, caller.id);
  const useAfter = async (seconds) => {
    const lastUsedAt = sql`now() - make_interval(secs => ${seconds})`;
    const [before] = await db.update(table).set({ lastUsedAt }).where(mine).returning();
    // A cached caller is not looked up, and its use not recorded.
    bypassCaches();
    await authenticate(caller[kind]);
    const [after] = await db.select().from(table).where(mine);
    return after.lastUsedAt - before.lastUsedAt;
  };
  expect(await useAfter(1)).toBe(0);
  expect(await useAfter(61)).toBeGreaterThan(60_000);
});
