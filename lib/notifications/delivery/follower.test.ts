// No follower runs in the background here, so each test says how far behind it is.
import { expect, test } from "vitest";
import { seal } from "@/lib/audit/chain/seal";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { catchUp } from "@/lib/events/follow";
import { applyPolicy } from "@/lib/policy/apply";
import { withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { newChannel } from "@/test/notifications";
import { withSampleDrivers } from "@/test/sample-drivers";
import { notificationFollower } from "./follower";

const t = withApi();
withSampleDrivers();

const channelOf = (type, filter) => newChannel(type, { url: "http://127.0.0.1:1" }, filter);
const create = () => t.agent.create(call("pay", {}));
const logged = async (channel) => (await channel.log()).map(({ action, state }) => `${action} ${state}`);

test("work and cursor are stored together, and followers that race handle each row once", async () => {
  const program = await channelOf("program");
  await create();
  await seal();
  const follow = (...args) => notificationFollower.follow(...args).then(() => Promise.reject(new Error("A crash.")));
  await expect(catchUp({ ...notificationFollower, follow })).rejects.toThrow("A crash.");
  await Promise.all([1, 2, 3].map(() => catchUp(notificationFollower)));
  expect(await logged(program)).toEqual(["review.created queued"]);
});

test("a follower that is behind routes each row by where the review stood then", async () => {
  const [first, second] = [
    await channelOf("program", { queues: ["default"] }),
    await channelOf("program", { queues: ["managers"] }),
  ];
  const people = await channelOf("people");
  const moved = ok(await t.manager.act(await create(), "move", { queue: "managers" }));
  ok(await t.manager.decide(moved, "reject"));
  const late = await channelOf("program");
  expect(await logged(first)).toEqual(["review.created queued", "review.rejected queued"]);
  expect(await logged(second)).toEqual(["review.rejected queued"]);
  expect(await logged(people)).toEqual(["review.created dropped", "review.moved dropped"]);
  expect(await logged(late)).toEqual([]);
});

test("a row from just before a queue was renamed reaches that queue's channel", async () => {
  const apply = (queue) => {
    const queues = [{ members: [t.operator.email], ...queue }];
    return applyPolicy(
      COMMAND_LINE,
      JSON.stringify({ queues, rules: [{ name: "all", effect: "review", queue: queue.name }] }),
    );
  };
  await apply({ name: "billing" });
  const people = await channelOf("people", { queues: ["billing"] });
  await create();
  await apply({ name: "finance", renamed_from: "billing" });
  expect(await logged(people)).toEqual(["review.created queued"]);
});
