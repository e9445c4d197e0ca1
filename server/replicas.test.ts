import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { openSql } from "@/db/sql";
import { digest } from "@/lib/base/digest";
import { apiClient, call, ok, refusal } from "@/test/client";
import { checkpoint } from "@/test/payloads";
import { createInstall, until } from "@/test/server";

let install;
let servers;
let agents;
let managers;

beforeAll(async () => {
  install = await createInstall({ env: { HOLDSHORT_SECRET: "a secret that both replicas share, for tests" } });
  servers = await Promise.all([install.serve(), install.serve()]);
  const { key } = await install.addAgent();
  agents = servers.map(({ url }) => apiClient(url, key));
  managers = await Promise.all(
    servers.map(async ({ url }) => apiClient(url, await install.addToken((await install.addUser("manager")).email))),
  );
});
afterAll(() => install?.remove());

const twenty = (request) => Promise.all(Array.from({ length: 20 }, (_, i) => request(i)));
const actions = async (review) =>
  ok(await managers[0].get(`/audit?review_id=${review.id}`))
    .items.map(({ action }) => action)
    .reverse();

test("over two replicas, one of 20 decisions wins and one of 20 resumes", async () => {
  const review = await agents[0].create(checkpoint());
  const decisions = await twenty((i) =>
    managers[i % 2].decide(review, i % 4 < 2 ? "approve" : "reject", { note: `${i}` }),
  );
  const [winner, ...others] = decisions.filter(({ status }) => status === 200);
  expect(others).toEqual([]);
  for (const loser of decisions.filter((reply) => reply !== winner)) {
    expect([refusal(loser), loser.json.review.decision]).toEqual(["409 already_decided", winner.json.decision]);
  }
  expect(await actions(review)).toHaveLength(2);

  const approved = await agents[0].create(checkpoint());
  ok(await managers[0].decide(approved, "approve"));
  const resumes = await twenty((i) => agents[i % 2].resume(approved));
  expect(resumes.map((reply) => reply.json.action ?? reply.json.code).sort()).toEqual([
    ...Array(19).fill("already_resumed"),
    "run",
  ]);
});

test("a decision on one replica wakes an agent that waits on the other", async () => {
  const review = await agents[0].create(checkpoint());
  const waiting = agents[0].resume(review, {}, 55);
  ok(await managers[1].decide(review, "approve"));
  expect(ok(await waiting).action).toBe("run");
});

test("a key revoked elsewhere ends its waits on both replicas, and claims no decision that follows", async () => {
  const { name, key } = await install.addAgent();
  const clients = servers.map(({ url }) => apiClient(url, key));
  const [undecided, decided] = [await clients[0].create(checkpoint()), await clients[0].create(checkpoint())];
  const sql = openSql(install.databaseUrl);
  onTestFinished(() => sql.end());
  await sql`update reviews set agent_last_seen_at = null where agent = ${name}`;
  const waits = [clients[0].get(`/reviews/${undecided.id}?wait=55`), clients[1].resume(decided, {}, 55)];
  const unseen = () => sql`select from reviews where agent = ${name} and agent_last_seen_at is null`;
  await until(async () => (await unseen()).length === 0, "the waits");

  await sql`update agent_keys set revoked_at = now() where hash = ${digest(key)}`;
  ok(await managers[0].decide(decided, "approve"));
  expect((await Promise.all(waits)).map(refusal)).toEqual(Array(2).fill("401 unauthenticated"));
  expect((await managers[1].read(decided)).status).toBe("decided");
  const { items } = ok(await managers[0].get(`/audit?agent=${name}`));
  expect(items.filter(({ action }) => action === "key.refused")).toHaveLength(1);
});

test("a body over the limit gets its refusal on a real connection", async () => {
  expect(refusal(await agents[0].post(call("pay", { blob: "x".repeat(20 * 2 ** 20) })))).toBe("413 too_large");
  await agents[0].create(call("pay", {}));
});

test("after every process is killed, an agent that remembers nothing resumes, and deadlines are met", async () => {
  const posted = checkpoint({ session_id: "run-1", checkpoint_id: "3", state: { step: 3 } });
  ok(await managers[0].decide(await agents[0].create(posted), "approve"));
  const unanswered = await agents[0].create(checkpoint({ timeout_threshold: 1 }));
  await Promise.all(servers.map((server) => server.kill()));
  await servers[0].start();

  const found = ok(await agents[0].post(posted));
  expect(ok(await agents[0].resume(found))).toMatchObject({ action: "run", state: { step: 3 } });
  await until(async () => (await actions(unanswered)).includes("review.expired"), "the expiry");
  expect(ok(await agents[0].resume(unanswered))).toMatchObject({ action: "abort", review: { status: "expired" } });
});
