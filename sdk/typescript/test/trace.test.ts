import { AsyncLocalStorage } from "node:async_hooks";
import { createRequire } from "node:module";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { guard, Holdshort } from "../src/index";
import { standIn, until, withHoldshort } from "./holdshort";
import { connect, reach } from "./mcp/connect";

// The server's copy of the package, as an agent would have one of its own beside the client's.
const { context, ROOT_CONTEXT, trace } = createRequire(`${process.cwd()}/`)("@opentelemetry/api");

const t = withHoldshort();
const [traceId, spanId] = ["4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"];
const TRACEPARENT = `00-${traceId}-${spanId}-01`;

/** Passes requests on to Holdshort, and keeps the `traceparent` of each post. */
async function watchPosts() {
  const seen = [];
  const url = await standIn(async (request, response) => {
    const { method, url, headers } = request;
    if (/\/reviews(\?|$)/.test(url)) seen.push(headers.traceparent);
    const body = method === "GET" ? undefined : await buffer(request);
    const reply = await fetch(t.server.url + url, { method, body, headers: { ...headers, connection: "close" } });
    response.writeHead(reply.status).end(await reply.text());
  });
  return { url, seen };
}

test("a guarded call names the active span, else that of its parent process, and never a malformed one", async () => {
  const storage = new AsyncLocalStorage();
  context.setGlobalContextManager({ active: () => storage.getStore() ?? ROOT_CONTEXT, disable() {} });
  onTestFinished(() => void [context.disable(), vi.unstubAllEnvs()]);
  const { url, seen } = await watchPosts();
  const guarded = guard({ name: "traced", run: () => "ran" }, new Holdshort({ url, apiKey: t.env.HOLDSHORT_API_KEY }));
  const approved = (call) => Promise.all([call, t.decide("tool=traced", "approve")]);

  vi.stubEnv("TRACEPARENT", "not\none");
  await approved(guarded({}));
  const inherited = `00-${traceId}-${"1".repeat(16)}-00`;
  vi.stubEnv("TRACEPARENT", inherited);
  await approved(guarded({}));
  await approved(
    storage.run(trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId, traceFlags: 1 }), () => guarded({})),
  );
  expect(seen).toEqual([undefined, inherited, TRACEPARENT]);
});

test("the MCP proxy passes on the traceparent of a call's _meta", async () => {
  const { url, seen } = await watchPosts();
  const { client } = await connect(await reach("results", "stdio"), { ...t.env, HOLDSHORT_URL: url });
  const call = client.callTool({
    name: "flat",
    arguments: { id: "a", value: "b" },
    _meta: { traceparent: TRACEPARENT },
  });
  await until(() => seen.length > 0);
  await Promise.all([call, t.decide("tool=flat", "approve")]);
  expect(seen).toEqual([TRACEPARENT]);
});
