import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, onTestFinished, vi } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { addChannel } from "@/lib/notifications/channels/save-channel";
import { listDeliveries } from "@/lib/notifications/delivery/list-deliveries";
import { deleteChannel } from "@/lib/notifications/delivery/switch-channel";
import { startDelivering } from "@/lib/notifications/delivery/workers";
import { unique } from "./server";

export const until = (probe) => vi.waitUntil(probe, { timeout: 50_000, interval: 20 });

/**
 * A loopback HTTP server that lasts for the calling test. A step is a status, `{ status, headers, body }` (a body that
 * is not a string is sent as JSON), "hang", "reset", or a function from the request to one of these.
 */
export async function startReceiver(usual = { status: 200, body: "ok" }) {
  const steps = [];
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const { method, url: path, headers } = incoming;
    const request = { method, path, headers, body: await text(incoming).catch(() => "") };
    requests.push(request);
    const next = steps.shift() ?? usual;
    const step = typeof next === "function" ? await next(request) : next;
    if (step === "hang") return;
    if (step === "reset") return void response.destroy();
    const { status = 200, body = "", ...reply } = typeof step === "number" ? { status: step } : step;
    if (typeof body === "string") response.writeHead(status, reply.headers).end(body);
    else response.writeHead(status, { "content-type": "application/json", ...reply.headers }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** `{ method, path, headers, body }`, oldest first. */
    requests,
    /** Answers the next requests with these steps, and later ones as usual. */
    script: (...next) => steps.push(...next),
    /** Waits until there have been this many requests, and returns them all. */
    received: (count) => until(() => requests.length >= count && requests),
  };
}

/** Runs the delivery workers for a test file. Call it after `withApi()` or `withRuntime()`. */
export function withDeliveries() {
  let stop;
  beforeAll(() => {
    stop = startDelivering();
  });
  afterAll(() => stop?.());
}

/** A channel that lasts for the calling test. `rest` may hold `name`, `agent`, `queues`, `priorities` and `kinds`. */
export async function newChannel(type, settings, rest = {}) {
  const input = { name: unique(type), settings, ...rest };
  const { id, generated } = await addChannel(COMMAND_LINE, type, input);
  onTestFinished(() => deleteChannel(COMMAND_LINE, id).catch(() => {}));

  /** Its delivery log, oldest first. */
  const log = async () => (await listDeliveries(COMMAND_LINE, { channel: id, limit: 200 })).items.reverse();
  const logOnce = (holds) => until(() => log().then((rows) => holds(rows) && rows));
  return {
    id,
    name: input.name,
    /** The generated secrets, by the name of their setting. */
    generated: Object.fromEntries(generated.map(({ name, value }) => [name, value])),
    log,
    /** Waits until `holds(log)`, and returns the log. */
    logOnce,
    /** Waits until nothing is queued or retrying, and returns the log. Retries and digests are sent without their wait. */
    async settle() {
      await until(async () => {
        await hurry(id);
        return (await log()).every(({ state }) => state !== "queued" && state !== "retrying");
      });
      return log();
    },
  };
}

async function hurry(channelId) {
  const sql = runtime().db.$client;
  const hurried = await sql`
    update graphile_worker._private_jobs set run_at = now()
    where run_at > now() and id in (select id from graphile_worker.jobs where queue_name = ${`channel ${channelId}`})`;
  if (hurried.count) await sql`select pg_notify('jobs:insert', '{"count":1}')`;
}
