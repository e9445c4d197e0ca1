import { beforeAll, expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { agentClient, withApi } from "@/test/api";
import { call, ok, refusal } from "@/test/client";
import { toolFailure } from "@/test/payloads";
import { checkSubmission } from "./check";

const t = withApi({ bounds: { pending: 3 } });

const POLICY = `rules:
  - { name: no drops, when: { tool: drop }, effect: deny }
  - { name: reads, when: { tool: read }, effect: allow }`;
beforeAll(() => applyPolicy(COMMAND_LINE, POLICY));

const check = (agent, body, headers) => agent.send("POST", "/reviews?dry_run=true", body, { headers });

async function expectBothRefused(agent, expected, body, headers) {
  expect([await check(agent, body, headers), await agent.post(body, headers)].map(refusal)).toEqual([
    expected,
    expected,
  ]);
}

test("a halt refuses a call, and not another handoff", async () => {
  const agent = await agentClient();
  const place = { session_id: "run" };
  await agent.create(toolFailure(place));
  await expectBothRefused(agent, "409 task_halted", call("pay", {}, place));
  expect(ok(await check(agent, toolFailure(place))).degraded).toBe(false);
});

test.each([
  ["a header", {}, { "idempotency-key": "used" }],
  ["a checkpoint's id", { session_id: "run", checkpoint_id: "1" }, {}],
  ["a dedupe key", { dedupe_key: "used" }, {}],
])("a key that is used, as %s, gives its review or a mismatch", async (_, rest, headers) => {
  const agent = await agentClient();
  const pay = (amount) => call("pay", { amount }, rest);
  expect(ok(await check(agent, pay(1), headers))).toEqual({ degraded: false, warnings: [] });
  const { id, number } = await agent.create(pay(1), headers);
  expect(ok(await check(agent, pay(1), headers)).replay_of).toEqual({ id, number, status: "pending" });
  await expectBothRefused(agent, "422 idempotency_mismatch", pay(2), headers);
});

test("the limit of pending reviews refuses it, and a check uses up no number", async () => {
  const agent = await agentClient();
  const { number } = await agent.create(call("pay", {}));
  ok(await check(agent, call("pay", {})));
  expect((await agent.create(call("pay", {}))).number).toBe(number + 1);
  await agent.create(call("pay", {}));
  await expectBothRefused(agent, "429 too_many_pending", call("pay", {}));
});

test("a deny rule is named, and only a user learns what would pass unseen", async () => {
  expect(ok(await check(t.agent, call("drop", {}))).denied_by).toBe("no drops");
  expect(ok(await check(t.agent, call("read", {})))).toEqual({ degraded: false, warnings: [] });
  const checked = await checkSubmission(t.manager.actor, t.agent.name, Buffer.from(JSON.stringify(call("read", {}))));
  expect(checked.passed_by).toEqual({ rule: "reads", effect: "allow" });
  expect(ok(await t.agent.get("/reviews")).items).toEqual([]);
});
