import { describe, expect, test, vi } from "vitest";
import { processState } from "@/lib/base/runtime";
import { age, withApi } from "@/test/api";
import { ok, refusal } from "@/test/client";
import { checkpoint } from "@/test/payloads";
import { startWaking } from "./waiting";

const waiters = () => processState("waiters", () => null).byReview;
const untilWaiting = (review) => vi.waitUntil(() => waiters().has(review.id), { timeout: 20_000, interval: 2 });

describe.each([
  ["with notices", true],
  ["when no notice arrives", false],
])("%s", (_, listen) => {
  const t = withApi({ listen });

  test("a waiter wakes whether the decision comes before, with or after the start of its wait", async () => {
    const moments = [
      (decide, wait) => decide().then(wait),
      (decide, wait) => Promise.all([wait(), decide()]).then(([reply]) => reply),
      (decide, wait, review) => Promise.all([wait(), untilWaiting(review).then(decide)]).then(([reply]) => reply),
    ];
    const rounds = Array.from({ length: 15 }, async (_, round) => {
      const review = await t.agent.create(checkpoint());
      const decide = () => t.operator.decide(review, "approve");
      return ok(await moments[round % 3](decide, () => t.agent.resume(review, {}, 55), review)).action;
    });
    expect(await Promise.all(rounds)).toEqual(Array(15).fill("run"));
    expect(waiters().size).toBe(0);
  }, 45_000);

  test("a reader wakes too, and claims nothing", async () => {
    const review = await t.agent.create(checkpoint());
    const waiting = t.agent.get(`/reviews/${review.id.toUpperCase()}?wait=55`);
    await untilWaiting(review);
    ok(await t.operator.decide(review, "approve"));
    expect(ok(await waiting).status).toBe("decided");
  }, 45_000);
});

describe("a wait", () => {
  const t = withApi();

  test("ends with the review still pending, and is at most 55 seconds", async () => {
    const review = await t.agent.create(checkpoint());
    expect(await t.agent.resume(review, {}, 0.05)).toMatchObject({ status: 202, json: { review: { id: review.id } } });
    for (const wait of [56, -1, "soon"])
      expect(refusal(await t.agent.resume(review, {}, wait))).toBe("422 invalid_request");
  });

  test("claims nothing for an agent that has hung up", async () => {
    const review = await t.agent.create(checkpoint());
    const hangUp = new AbortController();
    const waiting = t.agent.resume(review, {}, 55, { signal: hangUp.signal });
    await untilWaiting(review);
    hangUp.abort();
    ok(await t.operator.decide(review, "approve"));
    await waiting;
    expect(ok(await t.agent.resume(review)).action).toBe("run");
  });

  test("shows when the agent last asked, and a user's look does not count", async () => {
    const review = await t.agent.create(checkpoint());
    await age(review, "1 hour");
    const before = (await t.operator.read(review)).agent_last_seen_at;
    expect(before < review.agent_last_seen_at).toBe(true);
    await t.agent.resume(review);
    expect((await t.operator.read(review)).agent_last_seen_at >= review.agent_last_seen_at).toBe(true);
  });

  test("is let go when the server stops", async () => {
    const stop = await startWaking();
    const review = await t.agent.create(checkpoint());
    const waiting = t.agent.resume(review, {}, 55);
    await untilWaiting(review);
    await stop();
    expect((await waiting).status).toBe(202);
  }, 45_000);
});
