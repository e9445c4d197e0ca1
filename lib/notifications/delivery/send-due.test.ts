import { expect, test } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { findDriver } from "@/lib/notifications/drivers";
import { withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { followed, newChannel, startReceiver, withDeliveries } from "@/test/notifications";

const t = withApi();
withDeliveries();

const { concurrency } = findDriver("webhook");
const eventIn = ({ body }) => JSON.parse(body);
const createMany = (count, rest) =>
  Promise.all(Array.from({ length: count }, (_, n) => t.agent.create(call("pay", { n }, rest))));

test("a webhook gets many reviews' events at once, and then the most urgent of a backlog", async () => {
  const held = [];
  const receiver = await startReceiver(() => new Promise((answer) => held.push(answer)));
  await newChannel("webhook", { url: receiver.url });
  await createMany(concurrency + 20);
  await receiver.received(concurrency);
  const [urgent] = await createMany(1, { risk_level: "critical" });
  await followed();
  expect(receiver.requests).toHaveLength(concurrency);
  held[0](200);
  const requests = await receiver.received(concurrency + 1);
  expect(requests.slice(concurrency).map((request) => eventIn(request).data.review.id)).toEqual([urgent.id]);
});

test("each review's events arrive in order and one at a time, whatever fails in between", async () => {
  const [open, overlaps] = [new Set(), []];
  const accepted = new Map();
  let count = 0;
  const receiver = await startReceiver(async (request) => {
    const { type, data } = eventIn(request);
    const { id } = data.review;
    if (open.has(id)) overlaps.push(id);
    open.add(id);
    await runtime().db.$client`select 1`;
    open.delete(id);
    if (count++ % 7 === 0) return 500;
    accepted.set(id, [...(accepted.get(id) ?? []), type]);
    return 200;
  });
  const channel = await newChannel("webhook", { url: receiver.url });
  await Promise.all(
    (await createMany(40)).map(async (review) => {
      ok(await t.operator.decide(review, "approve"));
      ok(await t.agent.resume(review));
    }),
  );
  await channel.settle();
  expect(overlaps).toEqual([]);
  expect([...accepted.values()]).toEqual(Array(40).fill(["review.created", "review.approved", "review.resumed"]));
});
