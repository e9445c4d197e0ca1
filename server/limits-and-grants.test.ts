// Random orders of posts, replays, revokes and crashes, on two real replicas.
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { apiClient, call, ok } from "@/test/client";
import { createInstall, unique, until } from "@/test/server";

const POLICY = `rules:
  - { name: budget, when: { tool: refund }, effect: allow, limits: { sum: args.amount, max: 100, per: 1h, by: args.order } }
  - { name: runs, when: { tool: run }, effect: review, grants: { for: 1h, calls: 50 } }`;
const GRANTED = 4;
let install;
let replicas;
let key;
let token;
let restarting = Promise.resolve();

beforeAll(async () => {
  install = await createInstall();
  key = (await install.addAgent()).key;
  token = await install.addToken((await install.addUser("operator")).email);
  await install.runJson(["policy", "apply", "-"], { input: POLICY });
  replicas = await Promise.all([install.serve(), install.serve()]);
});
afterAll(() => restarting.then(install.remove));

/** Repeats a request on the other replica until one answers, as a client behind a load balancer does. */
const ask = (credential, first, request) =>
  until(async () => {
    const reply = await request(apiClient(replicas[first++ % 2].url, credential)).catch(() => null);
    return reply?.status < 500 && reply;
  });

function crash(replica) {
  restarting = restarting.then(() => replicas[replica].kill()).then(() => replicas[replica].start());
}

const replica = fc.integer({ min: 0, max: 1 });
/** Steps with the same `id` are replays of one call. The steps of a wave are sent at once. */
const post = fc.record({ id: fc.integer({ min: 0, max: 11 }), replica });
const waves = fc.array(fc.array(post, { minLength: 2, maxLength: 8 }), { minLength: 3, maxLength: 4 });
const moment = fc.integer({ min: 0, max: 2 });
const RUNS = { seed: 17, numRuns: 12, endOnFailure: true };
const crashes = fc.option(fc.record({ wave: moment, replica }), { freq: 2 });

/** Sends the waves in turn. A crash comes as soon as the first post of its wave is answered. */
async function play(plan, crashing, send, during = () => {}) {
  const replies = [];
  for (const [wave, steps] of plan.entries()) {
    const sending = steps.map(send);
    if (crashing?.wave === wave) await Promise.race(sending).then(() => crash(crashing.replica));
    const [sent] = await Promise.all([Promise.all(sending), during(wave)]);
    replies.push(...sent);
  }
  return [...new Map(replies.map((reply) => [reply.id, reply])).values()];
}

test("no order passes a limit, and none leaves room unused", { timeout: 180_000 }, async () => {
  const amounts = fc.array(fc.integer({ min: 1, max: 4500 }), { minLength: 12, maxLength: 12 });
  const property = fc.asyncProperty(waves, amounts, crashes, async (plan, cents, crashing) => {
    const order = unique("order");
    const reviews = await play(plan, crashing, async ({ id, replica }) => {
      const body = call("refund", { order, amount: cents[id] / 100 });
      const { json } = await ask(key, replica, (client) => client.post(body, { "idempotency-key": `${order}-${id}` }));
      return { id: json.id, cents: cents[id], allowed: json.status === "decided" };
    });
    const spent = reviews.reduce((sum, review) => sum + (review.allowed ? review.cents : 0), 0);
    expect(reviews).toHaveLength(new Set(plan.flat().map(({ id }) => id)).size);
    expect(spent).toBeLessThanOrEqual(10_000);
    for (const review of reviews) if (!review.allowed) expect(spent + review.cents).toBeGreaterThan(10_000);
  });
  await fc.assert(property, RUNS);
});

test("no order passes more than a grant gave, or releases a call after its revoke", { timeout: 180_000 }, async () => {
  let releases = 0;
  const property = fc.asyncProperty(waves, moment, replica, crashes, async (plan, revokeAt, revoker, crashing) => {
    const session_id = unique("run");
    const postRun = async (id, on) =>
      (
        await ask(key, on, (client) =>
          client.post(call("run", { id }, { session_id }), { "idempotency-key": `${session_id}-${id}` }),
        )
      ).json;
    const resume = (review, on) =>
      ask(key, on, (client) => client.resume(review, { attempt_id: `attempt-${review.id}` }));
    const first = await postRun("first", 0);
    const terms = { grant: { for: "1h", calls: GRANTED, vary: ["/id"] } };
    const grant = ok(await ask(token, 1, (client) => client.decide(first, "approve", terms))).decision.granted;

    const [released, before] = [new Set(), new Set()];
    let isRevoked = false;
    async function send({ id, replica }) {
      const review = await postRun(id, replica);
      // Odd calls are not collected until the end.
      if (id % 2) return review;
      if (!isRevoked) before.add(review.id);
      if ((await resume(review, 1 - replica)).json.action === "run") released.add(review.id);
      return review;
    }
    const reviews = await play(plan, crashing, send, async (wave) => {
      if (wave !== revokeAt) return;
      ok(await ask(token, revoker, (client) => client.send("POST", `/grants/${grant.id}/revoke`)));
      isRevoked = true;
    });
    for (const review of reviews) if ((await resume(review, 0)).json.action === "run") released.add(review.id);
    expect(released.size).toBeLessThanOrEqual(GRANTED);
    expect([...released].filter((id) => !before.has(id))).toEqual([]);
    releases += released.size;
  });
  await fc.assert(property, RUNS);
  expect(releases).toBeGreaterThan(0);
});
