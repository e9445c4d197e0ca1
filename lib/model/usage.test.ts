import { beforeEach, expect, test } from "vitest";
import { modelCalls, modelUsage } from "@/db/schema";
import { runtime } from "@/lib/base/runtime";
import { tryModel } from "@/lib/model/summaries/try-model";
import { newUser } from "@/test/actors";
import { refusal } from "@/test/client";
import { withModel } from "@/test/model";
import { goodReply } from "@/test/model-replies";
import { MODEL_KEY, startModelServer, USAGE } from "@/test/model-server";
import { checkpoint } from "@/test/payloads";
import { readModelState } from "./read-state";
import { reserveTokens, settleTokens, tokensToday } from "./usage";

const server = await startModelServer();
const world = withModel(server);
beforeEach(async () => {
  for (const table of [modelCalls, modelUsage]) await runtime().db.delete(table);
});

test("reservations made at once never pass the cap, and yesterday's do not count", async () => {
  await runtime().db.insert(modelUsage).values({ day: "2020-01-01", tokens: 1000 });
  const granted = (await Promise.all(Array.from({ length: 20 }, () => reserveTokens(300, 1000)))).filter(Boolean);
  expect(granted).toHaveLength(3);
  await settleTokens(granted[0], 50);
  expect(await tokensToday()).toBe(650);
  expect(await reserveTokens(350, 1000)).not.toBeNull();
});

test("the settings show cost, validity and the last error to an admin, and never the key", async () => {
  const [admin, bad] = [await newUser("admin"), { write: "Sorry." }];
  const script = [null, bad, null, bad, bad, { status: 401, message: `Unknown key ${MODEL_KEY}` }];
  server.script = (request) => script[server.requests.length - 1] ?? goodReply(request);
  for (const _ of [1, 2, 3, 4]) await world.settled(await world.agent.create(checkpoint()));

  const state = await readModelState(admin);
  expect(state).toMatchObject({
    tokensToday: 5 * (USAGE.input + USAGE.output),
    validity: [{ purpose: "summary", asked: 4, validAtOnce: 1, repaired: 1, unanswered: 1 }],
    calls: { length: 6 },
    lastError: { result: "error", prompt: "summary", errors: [{ detail: expect.stringContaining("HTTP 401") }] },
  });
  expect(JSON.stringify([state, world.logged])).not.toContain(MODEL_KEY);
  for (const verb of [readModelState, tryModel]) await expect(verb(world.manager.actor)).rejects.toThrow("may not");
});

test("the test summarizes a sample, once for those who ask together, and keeps to the cap", async () => {
  const admin = await newUser("admin");
  const results = await Promise.all([tryModel(admin), tryModel(admin)]);
  expect(results).toMatchObject(Array(2).fill({ result: "valid", summary: expect.stringContaining("issue_refund") }));
  world.model.dailyTokens = 200;
  expect(await tryModel(admin)).toMatchObject({ result: "capped", summary: null });
  expect(server.requests).toHaveLength(1);
});

test("with no model nothing is enqueued, and asking for a summary says why not", async () => {
  runtime().model = undefined;
  try {
    const review = await world.agent.create(checkpoint());
    expect(refusal(await world.operator.act(review, "summary"))).toBe("409 no_model");
    expect(await readModelState(await newUser("admin"))).toBeNull();
    expect((await world.settled(review)).summary.source).toBe("template");
  } finally {
    runtime().model = world.model;
  }
});
