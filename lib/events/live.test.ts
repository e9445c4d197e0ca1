import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { seal } from "@/lib/audit/chain/seal";
import { processState, runtime } from "@/lib/base/runtime";
import { endSignIn, startSignIn } from "@/lib/credentials/sign-ins";
import { userClient, withApi } from "@/test/api";
import { checkpoint } from "@/test/payloads";
import { followChanges } from "./live";
import { startWakingReaders } from "./waiting";

const t = withApi();
let stopWaking;
beforeAll(() => {
  stopWaking = startWakingReaders();
});
afterAll(() => stopWaking());

async function follow(signal = new AbortController().signal) {
  const { actor } = await userClient("operator");
  const signInId = await runtime().db.transaction((tx) => startSignIn(tx, actor));
  await seal();
  const changes = followChanges(signInId, signal);
  expect((await changes.next()).value).toBe("changed");
  return { actor, signInId, changes };
}

async function post(count = 1) {
  for (let made = 0; made < count; made++) await t.agent.create(checkpoint());
  await seal();
}

test("a burst is told once, and a review of another queue not at all", async () => {
  const { changes } = await follow();
  await post(3);
  expect((await changes.next()).value).toBe("changed");

  const { id } = await t.agent.create(checkpoint());
  await runtime().db.$client`update reviews set queue = 'elsewhere' where id = ${id}`;
  await seal();
  expect((await changes.next()).value).toBe("quiet");
});

test("a new role is told, with no change to any review", async () => {
  const { actor, changes } = await follow();
  const next = changes.next();
  await runtime().db.$client`update users set role = 'auditor' where id = ${actor.id}`;
  expect((await next).value).toBe("changed");
});

test("it ends with the sign-in, the account and the connection", async () => {
  const hangUp = new AbortController();
  const [signedOut, disabled, gone] = [await follow(), await follow(), await follow(hangUp.signal)];
  const ends = [signedOut, disabled, gone].map(({ changes }) => changes.next());
  await vi.waitUntil(() => processState("holds", () => new Map()).size === 3, { timeout: 20_000 });
  await endSignIn(signedOut.signInId);
  await runtime().db.$client`update users set disabled_at = now() where id = ${disabled.actor.id}`;
  hangUp.abort();
  for (const end of ends) expect((await end).done).toBe(true);
});
