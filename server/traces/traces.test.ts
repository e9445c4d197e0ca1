import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { newAgent, newUser } from "@/test/actors";
import { apiClient, call, ok } from "@/test/client";
import { withRuntime } from "@/test/database";
import { newInstall } from "@/test/install";
import { startReceiver, until } from "@/test/notifications";
import { protocolOf } from "./settings";

withRuntime();

const [TRACE, PARENT] = ["4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"];
const ENDPOINT = { OTEL_EXPORTER_OTLP_ENDPOINT: "http://127.0.0.1:4318" };

test.each([
  [{}, null],
  [{ OTEL_SERVICE_NAME: "sample", OTEL_EXPORTER_OTLP_ENDPOINT: "" }, null],
  [ENDPOINT, "http/protobuf"],
  [
    {
      OTEL_TRACES_EXPORTER: "otlp",
      OTEL_EXPORTER_OTLP_PROTOCOL: "grpc",
      OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: "http/json",
    },
    "http/json",
  ],
  [{ ...ENDPOINT, OTEL_TRACES_EXPORTER: "none" }, null],
  [{ ...ENDPOINT, OTEL_SDK_DISABLED: "TRUE" }, null],
])("%j asks for %s", (env, protocol) => expect(protocolOf(env)).toBe(protocol));

async function serveWith(env) {
  const receiver = await startReceiver({ body: {} });
  const { databaseUrl, secret } = runtime();
  const own = { DATABASE_URL: databaseUrl, HOLDSHORT_SECRET: secret, OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url };
  const server = await (await newInstall({ embedded: true, env: { ...own, ...env } })).serve();
  const [agent, manager] = [(await newAgent()).key, (await newUser("manager")).token].map((each) =>
    apiClient(server.url, each),
  );
  return { receiver, server, agent, manager };
}

test("a review is one span in its agent's trace, from post to outcome, with its decision and none of its text", async () => {
  const { receiver, agent, manager } = await serveWith({
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_EXPORTER_OTLP_HEADERS: "x-team=sample",
    OTEL_BSP_SCHEDULE_DELAY: "20",
  });
  const post = (traceparent) =>
    agent.create(call("refund", { to: "zebrafinch" }, { session_id: "zebrafinch" }), { traceparent });
  ok(await manager.decide(await post(`00-${TRACE}-${PARENT}-00`), "reject"));
  ok(await manager.decide(await post("not a traceparent"), "reject", { note: "zebrafinch" }));
  const review = await post(`00-${TRACE}-${PARENT}-01`);
  ok(await manager.decide(review, "edit", { arguments: { to: "zebrafinch again" } }));
  const attempt_id = randomUUID();
  ok(await agent.resume(review, { attempt_id }));
  ok(await agent.act(review, "outcome", { attempt_id, status: "failed", error: "zebrafinch" }));

  const sent = () => receiver.requests.flatMap(({ body }) => JSON.parse(body).resourceSpans);
  const spans = () => sent().flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans));
  const span = await until(() => spans().find(({ traceId }) => traceId === TRACE));
  const plain = ({ attributes }) =>
    Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
  expect(span).toMatchObject({ name: "review refund", parentSpanId: PARENT, status: { code: 2 } });
  expect(plain(span)).toMatchObject({
    "holdshort.review.id": review.id,
    "holdshort.decision": "edit",
    "holdshort.outcome": "failed",
  });
  expect(Number(BigInt(span.startTimeUnixNano) / 1_000_000n)).toBe(Date.parse(review.created_at));
  // The first was not sampled, and the second begins a trace of its own.
  expect(spans().map(({ parentSpanId }) => parentSpanId)).toEqual([undefined, PARENT]);
  expect(plain(sent()[0].resource)["service.name"]).toBe("holdshort");
  expect(receiver.requests[0]).toMatchObject({ path: "/v1/traces", headers: { "x-team": "sample" } });
  expect(JSON.stringify(receiver.requests)).not.toMatch(/zebrafinch|example\.com/);
}, 60_000);

test("by default spans go as protobuf, and those that are waiting go before the server stops", async () => {
  const { receiver, server, agent } = await serveWith({
    OTEL_BSP_SCHEDULE_DELAY: "600000",
    OTEL_SERVICE_NAME: "sample-gate",
  });
  ok(await agent.act(await agent.create(call("refund", {})), "withdraw"));
  await server.stop();
  expect(receiver.requests).toMatchObject([
    {
      headers: { "content-type": "application/x-protobuf" },
      body: expect.stringMatching(/sample-gate.*review refund/s),
    },
  ]);
}, 60_000);
