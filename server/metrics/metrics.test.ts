import { once } from "node:events";
import { createServer } from "node:http";
import { sql } from "drizzle-orm";
import { afterAll, beforeAll, expect, test } from "vitest";
import { SEALER_LOCK } from "@/lib/audit/chain/end";
import { runtime } from "@/lib/base/runtime";
import { sweep } from "@/lib/reviews/deadlines/sweep";
import { age } from "@/test/api";
import { withModel } from "@/test/model";
import { startModelServer, USAGE } from "@/test/model-server";
import { newChannel, startReceiver, withDeliveries } from "@/test/notifications";
import { checkpoint } from "@/test/payloads";
import { serveMetrics } from "./serve";

const TOKEN = "sample-metrics-token-of-32-characters";
const t = withModel(await startModelServer());
withDeliveries();

const server = createServer();
beforeAll(async () => {
  const handlers = { "/on": serveMetrics(TOKEN, server), "/off": serveMetrics(undefined, server) };
  server.on("request", (request, response) => handlers[request.url](request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
});
afterAll(() => server.close().closeAllConnections());

const get = (path, token) =>
  fetch(`http://127.0.0.1:${server.address().port}${path}`, { headers: token && { authorization: `Bearer ${token}` } });

async function scrape() {
  const text = await (await get("/on", TOKEN)).text();
  return Object.fromEntries([...text.matchAll(/^holdshort_(\S+) (\S+)$/gm)].map(([, name, value]) => [name, +value]));
}

test("only the token opens the metrics, and without one they are off", async () => {
  const replies = await Promise.all([get("/on"), get("/on", `${TOKEN}x`), get("/off"), get("/off", TOKEN)]);
  expect(replies.map(({ status }) => status)).toEqual([401, 401, 404, 404]);
  expect((await scrape())['http_responses_total{surface="pages",status="401"}']).toBe(2);
});

test("they follow a review from the backlog, through a model call and a delivery, to its time-out", async () => {
  const receiver = await startReceiver(500);
  const channel = await newChannel("webhook", { url: receiver.url });
  const review = await t.agent.create({ ...checkpoint(), on_timeout: "abort" });
  await channel.logOnce(([first]) => first?.attempts === 1);
  await expect.poll(() => t.calls(review), { timeout: 30_000 }).toHaveLength(1);
  await age(review, "30 days");

  const labels = `{queue="default",priority="${review.priority}"}`;
  const before = await scrape();
  expect(before).toMatchObject({
    database_up: 1,
    [`install_pending_reviews${labels}`]: 1,
    install_failing_channels: 1,
    'timeouts_total{result="expired"}': 0,
    'model_calls_total{purpose="summary",result="valid"}': 1,
    'model_tokens_total{direction="input"}': USAGE.input,
  });
  for (const name of ["waiting_deliveries", `oldest_pending_seconds${labels}`, "overdue_seconds"])
    expect(before[`install_${name}`], name).toBeGreaterThan(0);
  expect(before['delivery_attempts_total{type="webhook",result="retry"}']).toBeGreaterThan(0);

  // The sealer cannot work while its lock is held.
  await runtime().db.transaction(async (tx) => {
    await tx.execute(sql`select pg_advisory_xact_lock(${SEALER_LOCK})`);
    await t.manager.act(review, "comments", { text: "Still here." });
    await expect.poll(async () => (await scrape()).install_sealing_lag_seconds, { timeout: 30_000 }).toBeGreaterThan(0);
  });

  receiver.script(...Array(5).fill(200));
  await sweep();
  await channel.settle();
  const after = await scrape();
  expect(after).toMatchObject({
    'timeouts_total{result="expired"}': 1,
    'review_events_total{action="review.expired",actor_type="timeout"}': 1,
    install_overdue_seconds: 0,
    install_waiting_deliveries: 0,
    install_failing_channels: 0,
    install_sealing_lag_seconds: 0,
  });
  expect(after).not.toHaveProperty([`install_pending_reviews${labels}`]);
  expect(Object.keys(after).join()).not.toMatch(new RegExp(`resize_database|${t.agent.name}`));
});
