import { expect, test } from "vitest";
import { testChannel } from "@/lib/notifications/delivery/test-channel";
import { newUser } from "@/test/actors";
import { withApi } from "@/test/api";
import { call, callText, ok } from "@/test/client";
import { newChannel, withDeliveries } from "@/test/notifications";
import { ROUTING_KEY, startPagerDuty } from "@/test/pagerduty-server";
import { toolFailure } from "@/test/payloads";

const t = withApi();
withDeliveries();

async function setUp(filter) {
  const pager = await startPagerDuty();
  return { pager, channel: await newChannel("pagerduty", pager.settings, filter) };
}

test("a high-priority failure pages with its links, the rest do not, and a decision resolves it", async () => {
  const { pager, channel } = await setUp({ priorities: ["critical", "high"] });
  await t.agent.create(toolFailure({ severity: "low" }));
  const review = await t.agent.create(toolFailure());
  await channel.settle();
  expect(pager.alerts).toMatchObject([
    {
      open: true,
      routing_key: ROUTING_KEY,
      dedup_key: `holdshort-${review.id}`,
      links: [{ href: review.url }, { href: toolFailure().trace_url }],
      payload: { severity: "error", source: t.agent.name, group: "default", class: "tool_failure" },
    },
  ]);
  ok(await t.manager.decide(review, "reject"));
  await channel.settle();
  expect([pager.actions(), pager.alerts[0].open]).toEqual([["trigger", "resolve"], false]);
});

test("an alert keeps every digit, masks secrets, links only to the web and fits the limits", async () => {
  const { pager, channel } = await setUp();
  const rest = { risk_level: "low", trace_url: "javascript:void(0)" };
  await t.agent.create(callText("pay", '{"id":9007199254740993,"price":10.10,"password":"not-for-the-pager"}', rest));
  const long = "語".repeat(300_000);
  await t.agent.create(call("write", { long }, { risk_level: "critical", pause_reason: long }));
  await t.agent.create(call("pay", {}));
  await channel.settle();
  const severities = pager.alerts.map(({ payload }) => payload.severity);
  expect(severities.toSorted()).toEqual(["critical", "info", "warning"]);
  const [exact, cut] = ["info", "critical"].map((severity) => pager.alerts[severities.indexOf(severity)]);
  expect(exact.payload.custom_details.call).toContain('"id": 9007199254740993,\n  "price": 10.10');
  expect(exact.links).toHaveLength(1);
  expect(pager.requests.map(({ body }) => body).join()).not.toContain("not-for-the-pager");
  expect(cut.payload.custom_details.call).toContain("The call is cut here");
});

test("a reopening pages anew, and a withdrawal resolves that", async () => {
  const { pager, channel } = await setUp();
  const review = await t.agent.create(call("pay", {}));
  const steps = [
    () => t.manager.decide(review, "approve"),
    () => t.manager.act(review, "revoke"),
    () => t.agent.act(review, "withdraw"),
  ];
  for (const step of steps) {
    await channel.settle();
    ok(await step());
  }
  await channel.settle();
  expect(pager.actions()).toEqual(["trigger", "resolve", "trigger", "resolve"]);
  expect(pager.alerts.map(({ open }) => open)).toEqual([false, false]);
});

test("429, 5xx and a lost connection are retried, and 400 is not", async () => {
  const { pager, channel } = await setUp();
  pager.script(429, 503, "reset");
  await t.agent.create(call("pay", {}));
  expect(await channel.settle()).toMatchObject([{ state: "delivered", attempts: 4 }]);
  pager.script({ status: 400, body: "Invalid routing key" });
  await t.agent.create(call("pay", {}));
  expect((await channel.settle())[1]).toMatchObject({
    state: "failed",
    attempts: 1,
    detail: "HTTP 400: Invalid routing key",
  });
  expect(pager.alerts).toHaveLength(1);
});

test("a trigger that fails while its review is decided is never sent after the resolve", async () => {
  const { pager, channel } = await setUp();
  let fail;
  pager.script(
    () =>
      new Promise((resolve) => {
        fail = () => resolve(503);
      }),
  );
  const review = await t.agent.create(call("pay", {}));
  await pager.received(1);
  ok(await t.manager.decide(review, "approve"));
  fail();
  await channel.settle();
  expect([pager.actions(), pager.alerts]).toEqual([["trigger", "resolve"], []]);
});

test("a test triggers and resolves, and says if it could not", async () => {
  const { pager, channel } = await setUp();
  const admin = await newUser("admin");
  expect(await testChannel(admin, channel.id)).toEqual({ delivered: true, detail: null });
  expect(pager.alerts).toMatchObject([{ open: false, payload: { severity: "info" } }]);
  pager.script(202, 500, 200);
  expect((await testChannel(admin, channel.id)).detail).toContain("still open");
  expect((await testChannel(admin, channel.id)).detail).toContain("Check the Events API address");
  await expect(newChannel("pagerduty", { ...pager.settings, routing_key: "short" })).rejects.toThrow("32");
});
