import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { changeUser } from "@/lib/accounts/change-user";
import { listOwnTokens } from "@/lib/accounts/list-tokens";
import { revokeOwnToken } from "@/lib/accounts/revoke-token";
import { rotateKey } from "@/lib/agents/rotate-key";
import { digest } from "@/lib/base/digest";
import { processState, runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { api } from "@/server/api/app";
import { auditOf } from "@/test/accounts";
import { agentClient, clientFor, userClient, withApi } from "@/test/api";
import { ok, refusal } from "@/test/client";
import { checkpoint } from "@/test/payloads";
import { recheck } from "./recheck";

const t = withApi({ bounds: { waits: 3 } });
const holds = () => processState("holds", () => new Map());
const untilHeld = ({ actor }, count = 1) =>
  vi.waitUntil(() => holds().get(digest(actor.key ?? actor.token))?.size === count, { timeout: 20_000, interval: 2 });
const rotate = ({ name }, graceHours = 0) => rotateKey(COMMAND_LINE, name, { grace_hours: graceHours });
const waitFor = (client, review) => client.get(`/reviews/${review.id}?wait=55`);
const waitForEvents = (client) => client.get("/events?cursor=now&wait=55");

test("every kind of wait ends when a rotated key runs out", async () => {
  const agent = await agentClient();
  const review = await agent.create(checkpoint());
  await rotate(agent, 1);
  const waits = [waitFor(agent, review), agent.resume(review, {}, 55), waitForEvents(agent)];
  await untilHeld(agent, 3);
  const rows = await auditOf(async () => {
    await runtime().db.$client`update agent_keys set expires_at = now() where hash = ${digest(agent.actor.key)}`;
    expect((await Promise.all(waits)).map(refusal)).toEqual(Array(3).fill("401 unauthenticated"));
  });
  expect(rows).toMatchObject([{ action: "key.refused", data: { agent: agent.name, reason: "rotated" } }]);
  expect(holds().size).toBe(0);
});

test("a decision just after the revocation stays for the next key", async () => {
  const agent = await agentClient();
  const review = await agent.create(checkpoint());
  const waiting = agent.resume(review, {}, 55);
  await untilHeld(agent);
  const { key } = await rotate(agent);
  ok(await t.operator.decide(review, "approve"));
  expect(refusal(await waiting)).toBe("401 unauthenticated");
  expect(ok(await clientFor(key).resume(review)).action).toBe("run");
});

test("a user's waits end with their token or their account, and follow their role", async () => {
  const [revoked, disabled, lowered] = await Promise.all(Array.from({ length: 3 }, () => userClient("manager")));
  const review = await t.agent.create(checkpoint());
  await runtime().db.$client`update reviews set queue = 'elsewhere' where id = ${review.id}`;
  const waits = [waitFor(revoked, review), waitForEvents(disabled), waitFor(lowered, review)];
  for (const client of [revoked, disabled, lowered]) await untilHeld(client);
  await revokeOwnToken(revoked.actor, (await listOwnTokens(revoked.actor))[0].id);
  await changeUser(COMMAND_LINE, disabled.email, { disabled: true });
  await changeUser(COMMAND_LINE, lowered.email, { role: "operator" });
  expect((await Promise.all(waits)).map(({ status }) => status)).toEqual([401, 401, 404]);
});

test("a body that is held back does not outlive its key", async () => {
  const agent = await agentClient();
  const body = new ReadableStream(
    {
      async pull(controller) {
        await Promise.all([rotate(agent), sleep(550)]);
        controller.enqueue(Buffer.from(JSON.stringify(checkpoint())));
        controller.close();
      },
    },
    { highWaterMark: 0 },
  );
  const headers = { authorization: `Bearer ${agent.actor.key}` };
  expect((await api.request("/api/v1/reviews", { method: "POST", headers, body, duplex: "half" })).status).toBe(401);
});

test("a retry loop with an ended credential is audited once, and an unknown one never", async () => {
  const [agent, user] = [await agentClient(), await userClient("operator")];
  await rotate(agent);
  await changeUser(COMMAND_LINE, user.email, { disabled: true });
  const rows = await auditOf(async () => {
    for (const client of [agent, user, clientFor("hs_agent_unknown")])
      await Promise.all(Array.from({ length: 10 }, () => client.get("/reviews")));
  });
  expect(rows).toMatchObject([
    { action: "key.refused", data: { hint: agent.actor.key.slice(-4), reason: "revoked" } },
    { action: "token.refused", data: { email: user.email, reason: "disabled" } },
  ]);
});

test("10,000 waiters that wake together share one query", async () => {
  const access = { credential: digest(t.agent.actor.key), caller: t.agent.actor };
  const select = vi.spyOn(runtime().db.$client, "arrays");
  const checked = await Promise.all(Array.from({ length: 10_000 }, () => recheck(access)));
  expect(select.mock.calls.filter(([text]) => text.includes("sign_ins"))).toHaveLength(1);
  expect(checked.at(-1).caller.name).toBe(t.agent.name);
  select.mockRestore();
});

test("a wait past the bound is refused, while other keys and ready answers go on", async () => {
  const agent = await agentClient();
  const review = await agent.create(checkpoint());
  const waits = Array.from({ length: 3 }, () => waitFor(agent, review));
  await untilHeld(agent, 3);
  for (const reply of [await agent.resume(review, {}, 55), await waitFor(agent, review), await waitForEvents(agent)])
    expect([refusal(reply), reply.headers.get("retry-after")]).toEqual(["429 too_many_waits", "1"]);
  expect((await agent.resume(review)).status).toBe(202);
  ok(await t.operator.get(`/reviews/${review.id}?wait=0.05`));

  ok(await t.operator.decide(review, "approve"));
  await Promise.all(waits);
  ok(await agent.get("/events?cursor=now&wait=0.05"));
});
