import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, onTestFinished, vi } from "vitest";
import { startSealing } from "@/lib/audit/chain/seal";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { addChannel } from "@/lib/notifications/channels/save-channel";
import { notificationFollower } from "@/lib/notifications/delivery/follower";
import { listDeliveries } from "@/lib/notifications/delivery/list-deliveries";
import { deleteChannel } from "@/lib/notifications/delivery/switch-channel";
import { startDelivering } from "@/lib/notifications/delivery/workers";
import { untilFollowed } from "./followers";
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
  let stops = [];
  beforeAll(() => {
    stops = [startSealing(), startDelivering()];
  });
  afterAll(() => Promise.all(stops.map((stop) => stop())));
}

/** A channel that lasts for the calling test. `rest` may hold `name`, `agent`, `queues`, `priorities` and `kinds`. */
export async function newChannel(type, settings, rest = {}) {
  const input = { name: unique(type), settings, ...rest };
  const { id, generated } = await addChannel(COMMAND_LINE, type, input);
  onTestFinished(() => deleteChannel(COMMAND_LINE, id).catch(() => {}));

  /** Its delivery log, oldest first. */
  async function log() {
    await followed();
    return (await listDeliveries(COMMAND_LINE, { channel: id, limit: 200 })).items.reverse();
  }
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

/** Has every change so far turned into its deliveries, whichever process does it. */
export const followed = () => untilFollowed(notificationFollower);

const hurry = (channelId) => runtime().db.$client`
  update deliveries set due_at = date_trunc('milliseconds', now())
  where channel_id = ${channelId} and state in ('queued', 'retrying') and due_at > now()`;
