import { z } from "zod";
import { DECISION_TYPES, OUTCOME_STATUSES, SIGNALS } from "@/db/types";
import { readOverview } from "@/lib/insights/health/overview";
import { setThresholds } from "@/lib/insights/health/thresholds";
import { insightsQuery } from "@/lib/insights/read";
import { DECIDERS, GROUPINGS } from "@/lib/insights/types";
import { MISSES } from "@/lib/reviews/types";
import { readFields } from "@/server/api/base/body";
import { type Endpoint, json } from "@/server/api/base/endpoint";
import { body, content, jsonObject, time } from "@/server/api/base/shapes";

const each = (names: readonly string[], shape: z.ZodType) => Object.fromEntries(names.map((name) => [name, shape]));
const [name, count] = [z.string(), z.int()];
const filters = z.record(z.string(), z.string()).describe("The filters of `GET /reviews` that list them.");

const decisions = { ...each(DECISION_TYPES, count), ...each(["median_ms", "p90_ms"], z.number().nullable()) };
const tally = z
  .object({
    from: time,
    until: time,
    reviews: count,
    backlog: count.describe("How many were pending at `until`."),
    ...decisions,
    ...each([...DECIDERS, ...MISSES, ...OUTCOME_STATUSES], count),
  })
  .meta({ id: "Tally" });
const group = z.object({ items: z.array(z.object({ name, decisions: count, ...decisions })), count });

const attention = z.object({
  rules: z.array(z.object({ name, allowed: count, granted: count })),
  grants: z.array(
    z.object({
      id: z.uuid(),
      by: name,
      agent: name,
      tool: name,
      used: count,
      review: z.object({ id: z.uuid(), number: count }),
    }),
  ),
  operators: z.array(z.object({ name, decisions: count, hours: count, busiest: count })),
});

const thresholds = z.object(each([...SIGNALS, "minimum_sample"], z.number()));
const reading = z.object({
  agent: name,
  signal: z.enum(SIGNALS),
  count,
  sample: count,
  value: z.number().nullable(),
  threshold: z.number(),
  state: z.enum(["alert", "recovering", "fine", "too_few"]),
  text: z.string(),
  since: time.nullable(),
  filters,
});
const health = z.object({
  from: time,
  until: time,
  thresholds,
  agents: z.array(z.object({ agent: name, readings: z.array(reading), answers: z.record(z.string(), count) })),
});
const suggestion = z.object({
  agent: name,
  tool: name,
  approvals: count,
  median_ms: z.number(),
  filters,
  rule: jsonObject,
});

const overview = z.object({
  agent: name.nullable(),
  step: z.enum(["hour", "day"]),
  total: tally,
  steps: z.array(tally),
  groups: z.object(each(GROUPINGS, group)),
  attention,
  health: health.nullable().describe("Null for a lead."),
  suggestions: z.array(suggestion),
});

export const insightEndpoints: Endpoint[] = [
  {
    method: "get",
    path: "/insights",
    operationId: "getInsights",
    tag: "Insights",
    summary: "Read the figures of a period",
    description: "For managers, auditors and admins. A lead gets the figures of their own queues.",
    request: { query: insightsQuery },
    responses: { 200: content(overview, "All that the Insights page shows.") },
    handle: async ({ caller, query }) => json(await readOverview(caller, query)),
  },
  {
    method: "patch",
    path: "/insights/thresholds",
    operationId: "setThresholds",
    tag: "Insights",
    summary: "Change the thresholds of the health signals",
    description: "For admins. One that is left out keeps its value.",
    request: { body: body(thresholds.partial()) },
    responses: { 200: content(thresholds, "The thresholds in force.") },
    handle: async ({ caller, request }) => json(await setThresholds(caller, await readFields(request))),
  },
];
