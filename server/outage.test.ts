import { randomBytes } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { newAgent } from "@/test/actors";
import { apiClient, call, refusal } from "@/test/client";
import { withRuntime } from "@/test/database";
import { startDatabaseProxy } from "@/test/database-proxy";
import { newChannel, startReceiver } from "@/test/notifications";
import { createInstall, unique, until } from "@/test/server";

const TOKEN = randomBytes(16).toString("hex");

// This process reaches the database directly, and the server through the proxy.
withRuntime();
let proxy;
let install;
let server;
let agent;
beforeAll(async () => {
  const { databaseUrl, secret } = runtime();
  proxy = await startDatabaseProxy(databaseUrl);
  const env = { DATABASE_URL: proxy.url, HOLDSHORT_SECRET: secret, HOLDSHORT_METRICS_TOKEN: TOKEN };
  install = await createInstall({ embedded: true, env });
  server = await install.serve();
  agent = apiClient(server.url, (await newAgent()).key);
});
afterAll(async () => {
  await install.remove();
  proxy.cut();
});

const get = (path, headers) => fetch(server.url + path, { headers });
const healthIs = (status) => until(async () => (await get("/api/health")).status === status, `health ${status}`);
const ping = () => call("ping", { id: unique("ping") });
const sql = (...query) => runtime().db.$client(...query);
const listeners = () =>
  sql`select pid from pg_stat_activity where datname = current_database() and query ilike 'listen%holdshort_reviews%'`;

function expectRetryLater(reply) {
  expect([reply.status, reply.headers.get("retry-after")]).toEqual([503, "2"]);
}

test("without the database all get 503, and with it back the API, the listener and an interrupted job go on", async () => {
  const receiver = await startReceiver();
  const channel = await newChannel("webhook", { url: receiver.url });
  const [listener] = await listeners();
  // The delivery is sent, and its end cannot be stored.
  receiver.script(() => {
    proxy.cut();
    return 200;
  });
  await agent.post(ping());
  await receiver.received(1);
  await until(() => server.log.includes("database.away"));

  const refused = await agent.post(ping());
  expect(refusal(refused)).toBe("503 unavailable");
  expectRetryLater(refused);
  const page = await get("/sign-in", { accept: "text/html" });
  expectRetryLater(page);
  expect(await page.text()).toContain("This page comes back by itself");
  for (const path of ["/api/health", "/api/ui/queue"]) expectRetryLater(await get(path));
  expect((await get("/api/health/live")).status).toBe(200);
  const metrics = await (await get("/api/metrics", { authorization: `Bearer ${TOKEN}` })).text();
  expect(metrics).toContain("holdshort_database_up 0");
  expect(metrics).not.toContain("holdshort_install_");

  // As if the outage had lasted.
  await sql`update deliveries set leased_until = now() where leased_until is not null`;
  await proxy.restore();
  await healthIs(200);
  await agent.create(ping());
  expect((await get("/sign-in")).status).toBe(200);
  await channel.logOnce((log) => log.length === 2 && log.every(({ state }) => state === "delivered"));
  await until(async () => (await listeners()).some(({ pid }) => pid !== listener.pid), "a new listener");
});

test("a database that falls silent is given up, with the requests under way, and a new one is found", async () => {
  proxy.freeze();
  const underWay = [agent.post(ping()), get(`/invitation/${"a".repeat(43)}`), get("/api/health")];
  for (const reply of await Promise.all(underWay)) expectRetryLater(reply);

  await proxy.restore();
  await healthIs(200);
  // More than the pool holds, so that a dead connection left in it would be met.
  await Promise.all(Array.from({ length: 20 }, () => agent.create(ping())));
});

test("a stop during an outage answers an agent that waits, and ends cleanly", async () => {
  const waiting = agent.resume(await agent.create(ping()), {}, 55);
  // By the time that a later request has been to the database and back, the server has taken this one in.
  await agent.get("/reviews");
  proxy.cut();
  await healthIs(503);
  expect((await server.stop()).code).toBe(0);
  expectRetryLater(await waiting);
});
