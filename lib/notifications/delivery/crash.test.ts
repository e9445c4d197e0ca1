import { expect, onTestFinished, test } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { newAgent, newUser } from "@/test/actors";
import { apiClient, ok } from "@/test/client";
import { withRuntime } from "@/test/database";
import { newChannel, startReceiver } from "@/test/notifications";
import { checkpoint } from "@/test/payloads";
import { createInstall } from "@/test/server";

withRuntime();

test("after kill -9 in the middle of a delivery, two replicas send it and the next, in order and once", async () => {
  const { databaseUrl, secret } = runtime();
  const install = await createInstall({ embedded: true, env: { DATABASE_URL: databaseUrl, HOLDSHORT_SECRET: secret } });
  onTestFinished(install.remove);
  const receiver = await startReceiver();
  receiver.script("hang");
  const channel = await newChannel("webhook", { url: receiver.url });
  const server = await install.serve();

  const review = await apiClient(server.url, (await newAgent()).key).create(checkpoint());
  await receiver.received(1);
  ok(await apiClient(server.url, (await newUser("manager")).token).decide(review, "reject"));
  await server.kill();

  // The wait gives up after 50 seconds.
  await Promise.all([receiver.received(3), server.start(), install.serve()]);
  await channel.settle();
  const [cutShort, again] = receiver.requests;
  expect(again.headers["webhook-id"]).toBe(cutShort.headers["webhook-id"]);
  const types = receiver.requests.map(({ body }) => JSON.parse(body).type);
  expect(types).toEqual(["review.created", "review.created", "review.rejected"]);
}, 120_000);
