import type { Server } from "node:http";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { observations } from "@/lib/base/observations";
import { whyNotReady } from "@/lib/install/readiness";
import { databaseIsAway } from "@/lib/install/watch-database";

/** What a time-out leads to, by its audit action. */
const TIMEOUTS: Record<string, string> = {
  "review.expired": "expired",
  "review.escalated": "escalated",
  "review.answered": "answered",
};

const counter = (registry: Registry, name: string, help: string, labelNames: string[]) =>
  new Counter({ name: `holdshort_${name}_total`, help, labelNames, registers: [registry] });

function countReviews(registry: Registry): void {
  const events = counter(registry, "review_events", "Changes to reviews.", ["action", "actor_type"]);
  const timeouts = counter(registry, "timeouts", "Deadlines that passed with no decision.", ["result"]);
  // A series that began at 1 would hide the first time-out from `increase`.
  for (const result of Object.values(TIMEOUTS)) timeouts.inc({ result }, 0);
  observations().on("transition", ({ action, actorType }) => {
    events.inc({ action, actor_type: actorType });
    const result = actorType === "timeout" && TIMEOUTS[action];
    if (result) timeouts.inc({ result });
  });
}

function countDeliveries(registry: Registry): void {
  const attempts = counter(registry, "delivery_attempts", "Attempts to send a notice.", ["type", "result"]);
  observations().on("delivery", (labels) => attempts.inc(labels));
}

function countModelCalls(registry: Registry): void {
  const calls = counter(registry, "model_calls", "Calls to the model.", ["purpose", "result"]);
  const tokens = counter(registry, "model_tokens", "Tokens that the model used.", ["direction"]);
  const seconds = new Histogram({
    name: "holdshort_model_call_seconds",
    help: "How long calls to the model took.",
    buckets: [0.5, 1, 2.5, 5, 10, 20, 40, 80],
    registers: [registry],
  });
  observations().on("modelCall", ({ purpose, result, ms, inputTokens, outputTokens }) => {
    calls.inc({ purpose, result });
    tokens.inc({ direction: "input" }, inputTokens);
    tokens.inc({ direction: "output" }, outputTokens);
    if (result !== "capped") seconds.observe(ms / 1000);
  });
}

function countRequests(registry: Registry, server: Server): void {
  const responses = counter(registry, "http_responses", "Replies that were sent.", ["surface", "status"]);
  const open = new Gauge({
    name: "holdshort_http_open_requests",
    help: "Requests under way, waiting agents and live pages included.",
    labelNames: ["surface"],
    registers: [registry],
  });
  server.prependListener("request", ({ url = "" }, response) => {
    if (/^\/api\/(health|metrics)/.test(url)) return;
    const surface = url.startsWith("/api/v1/") ? "api" : "pages";
    open.inc({ surface });
    response.once("close", () => {
      open.dec({ surface });
      if (response.headersSent) responses.inc({ surface, status: response.statusCode });
    });
  });
}

/** What this process has done since it started. No label takes its value from an agent or a user. */
export function replicaMetrics(server: Server): Registry {
  const registry = new Registry();
  new Gauge({
    name: "holdshort_database_up",
    help: "Whether this replica reaches the database.",
    registers: [registry],
    collect() {
      this.set(databaseIsAway() ? 0 : 1);
    },
  });
  new Gauge({
    name: "holdshort_database_writable",
    help: "Whether this replica can store anything in the database.",
    registers: [registry],
    async collect() {
      this.set(databaseIsAway() || (await whyNotReady()) ? 0 : 1);
    },
  });
  countReviews(registry);
  countDeliveries(registry);
  countModelCalls(registry);
  countRequests(registry, server);
  collectDefaultMetrics({ register: registry });
  return registry;
}
