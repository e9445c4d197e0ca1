import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { readKeptHeads } from "@/lib/audit/chain/kept-heads";
import { verifyChain } from "@/lib/audit/chain/verify";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { withApi } from "@/test/api";
import { ok, refusal } from "@/test/client";
import { followed, newChannel, startReceiver, withDeliveries } from "@/test/notifications";
import { sweepHeads } from "./heads";

const t = withApi();
withDeliveries();

async function newWebhook(settings, rest) {
  const receiver = await startReceiver();
  return { ...(await newChannel("webhook", { url: receiver.url, ...settings }, rest)), receiver };
}

const run = (statement) => runtime().db.$client.unsafe(statement);
const passAnHour = () => run("update sent_heads set queued_at = queued_at - interval '1 hour'");

async function grow() {
  await run("insert into audit (action, actor_type, actor_name, data) values ('task.ended', 'system', 'sample', '{}')");
  // Not `seal`, which does nothing while the sealer in the background has the turn.
  await followed();
}

test("a webhook that asks for heads gets one for each period in which the chain grew", async () => {
  const others = [await newWebhook(), await newWebhook({ audit_heads: "hour" }, { agent: t.agent.name })];
  await followed();
  const hook = await newWebhook({ audit_heads: "hour" });
  await followed();
  await Promise.all([sweepHeads(), sweepHeads()]);
  await hook.settle();
  await grow();
  await sweepHeads();
  expect(await hook.settle()).toHaveLength(1);

  await passAnHour();
  await sweepHeads();
  await hook.settle();
  await passAnHour();
  await sweepHeads();
  expect(await hook.settle()).toMatchObject([{ state: "delivered" }, { reason: "head", state: "delivered" }]);
  for (const other of others) expect(await other.log()).toEqual([]);

  const { body, headers } = hook.receiver.requests[1];
  expect(new Webhook(hook.generated.secret).verify(body, headers)).toMatchObject({
    type: "audit.head",
    data: ok(await t.manager.get("/audit/head")),
  });
  expect(await verifyChain(COMMAND_LINE, readKeptHeads(body))).toMatchObject({ ok: true });
  for (const caller of [t.agent, t.operator]) expect(refusal(await caller.get("/audit/head"))).toBe("403 forbidden");
});

test("a later head takes the place of one that is still being retried", async () => {
  const hook = await newWebhook({ audit_heads: "hour" });
  hook.receiver.script({ status: 503, headers: { "retry-after": "3600" } });
  await sweepHeads();
  await hook.logOnce(([first]) => first?.state === "retrying");
  await grow();
  await passAnHour();
  await sweepHeads();
  expect(await hook.settle()).toMatchObject([{ state: "dropped" }, { state: "delivered" }]);
});
