import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import {
  createMcpHandler,
  isLegacyRequest,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";

export const TOKEN = "remote-token-5e1f";

/** Keeps every event, so that a stream can be resumed. An event's id is its place in the list. */
function eventStore() {
  const events = [];
  return {
    storeEvent: async (stream, message) => String(events.push({ stream, message })),
    async replayEventsAfter(id, { send }) {
      const { stream } = events[id - 1];
      for (let next = Number(id); next < events.length; next++)
        if (events[next].stream === stream) await send(String(next + 1), events[next].message);
      return stream;
    },
  };
}

/**
 * The official SDK's server on loopback, at /mcp and behind a token: with sessions under the 2025 protocol, and without
 * under that of 2026. `requests` has all that it was sent. If `intercept` returns true, it has answered in the server's place.
 */
export async function serveHttp(makeServer, { resumable = false, json = false } = {}) {
  const modern = createMcpHandler(makeServer, { legacy: "reject" });
  const sessions = new Map();

  async function answer(request) {
    if (new URL(request.url).pathname !== "/mcp") return new Response("Not found", { status: 404 });
    const authorization = request.headers.get("authorization");
    if (authorization !== `Bearer ${TOKEN}`) return new Response(`${authorization} is wrong`, { status: 401 });
    if (!(await isLegacyRequest(request))) return modern.fetch(request);
    const id = request.headers.get("mcp-session-id");
    if (id) return sessions.get(id)?.transport.handleRequest(request) ?? new Response(null, { status: 404 });
    const server = makeServer();
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, { transport, server }),
      onsessionclosed: (id) => void sessions.delete(id),
      enableJsonResponse: json,
      ...(resumable && { eventStore: eventStore(), retryInterval: 20 }),
    });
    await server.connect(transport);
    return transport.handleRequest(request);
  }

  const http = createServer(async (incoming, response) => {
    const { method, headers, url } = incoming;
    const body = await text(incoming);
    const seen = { method, headers, url, body, message: JSON.parse(body || "{}"), response };
    remote.requests.push(seen);
    if (await remote.intercept?.(seen)) return;
    const left = new AbortController();
    response.on("close", () => response.writableFinished || left.abort());
    const reply = await answer(
      new Request(new URL(url, remote.url), { method, headers, body: body || null, signal: left.signal }),
    );
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).flushHeaders();
    await pipeline(reply.body ? Readable.fromWeb(reply.body) : [], response).catch(() => {});
  }).listen(0, "127.0.0.1");
  await once(http, "listening");

  const remote = {
    url: `http://127.0.0.1:${http.address().port}/mcp`,
    requests: [],
    intercept: undefined,
    calls: () => remote.requests.filter(({ message }) => message.method === "tools/call"),
    sessions,
    toolsChanged() {
      modern.notify.toolsChanged();
      for (const { server } of sessions.values()) server.sendToolListChanged();
    },
    close: () => new Promise((done) => http.close(done).closeAllConnections()),
  };
  return remote;
}
