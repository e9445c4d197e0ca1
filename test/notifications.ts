import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";

const until = (probe) => vi.waitUntil(probe, { timeout: 50_000, interval: 20 });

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
