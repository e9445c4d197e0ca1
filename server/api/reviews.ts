import { z } from "zod";
import { STATUSES } from "@/db/types";
import { agentName } from "@/lib/agents/schemas";
import { parseInput } from "@/lib/base/input/parse-input";
import { verbatim } from "@/lib/base/json/serialize";
import { payloadSchemas } from "@/lib/payloads/schemas";
import { readInspection } from "@/lib/reviews/core/inspection";
import { checkReview } from "@/lib/reviews/post/check";
import { createReview, submitReview } from "@/lib/reviews/post/create";
import { getReview } from "@/lib/reviews/queries/get";
import { listReviews, reviewQuery } from "@/lib/reviews/queries/list";
import { resumeRequest } from "@/lib/reviews/requests";
import { revealOriginal, revealText } from "@/lib/reviews/triage/reveal";
import { readBytes } from "@/server/api/base/body";
import { type Endpoint, json, reply } from "@/server/api/base/endpoint";
import {
  body,
  content,
  issue,
  jsonObject,
  listedReview,
  pageOf,
  params,
  postedReview,
  preferredReview,
  review,
} from "@/server/api/base/shapes";
import { preferHeader, preferred, prefersMinimal } from "./prefer";
import { waitOf, waitQuery } from "./wait";
import { wireContinuation, wireListed, wirePreferred, wireReview } from "./wire";

const checked = z.object({
  degraded: z.boolean(),
  warnings: z.array(issue),
  replay_of: z
    .object({ id: z.uuid(), number: z.int(), status: z.enum(STATUSES) })
    .optional()
    .describe("The key is in use, so a post would return this review and make none."),
  denied_by: z.string().optional().describe("The rule that would reject it as it arrives."),
});

const createQuery = z.object({
  dry_run: z.stringbool().default(false).describe("Say what a post would meet, and store nothing."),
  attempt_id: resumeRequest.shape.attempt_id
    .optional()
    .describe(
      "If the policy allows the call at once, it is claimed for this attempt, and the reply has `continuation`.",
    ),
});

const inspection = z
  .object({
    defaults: z.array(
      z.object({
        pointer: z.string().describe("RFC 6901, into the arguments."),
        value: z.unknown().describe("Secrets are masked."),
        count: z.int().describe("Above one where later items of the same list take this default too."),
      }),
    ),
    unlisted: z.array(z.string()).describe("Pointers to the arguments that a schema does not list."),
    unchecked: z.string().nullable().describe("Why the arguments could not be checked against a schema."),
    read_only_hint: z.boolean().describe("The tool's own claim that it changes nothing."),
  })
  .meta({ id: "Inspection" });

/** The header's standard puts the key in quotes. Most callers leave them out. */
const idempotencyKey = (request: Request) => request.headers.get("idempotency-key")?.replace(/^"(.*)"$/, "$1");

const anyPayload = body(z.union(Object.values(payloadSchemas)));

const POST_REFUSALS = {
  409: "task_halted",
  422: "unknown_kind, invalid_payload, invalid_arguments, unknown_tool, idempotency_mismatch",
  429: "too_many_pending",
};

export const reviewEndpoints: Endpoint[] = [
  {
    method: "post",
    path: "/reviews",
    operationId: "createReview",
    tag: "Reviews",
    summary: "Post a checkpoint or a handoff",
    description:
      "For agents. The body is one payload with no wrapper. Descriptions are read leniently, actions strictly.",
    request: {
      query: createQuery,
      headers: preferHeader.extend({
        "Idempotency-Key": z.string().optional().describe("A repeat returns the first review."),
        traceparent: z
          .string()
          .optional()
          .describe("The span under which the review is traced, as in W3C Trace Context."),
      }),
      body: anyPayload,
    },
    responses: {
      201: content(postedReview, "The new review."),
      200: content(
        z.union([preferredReview, checked]),
        "For a replay, the first review as it is now. For a dry run, what was found.",
      ),
    },
    refusals: POST_REFUSALS,
    async handle({ caller, request, query }) {
      const { dry_run, attempt_id } = parseInput(createQuery, query);
      const bytes = await readBytes(request);
      if (dry_run) return json(await checkReview(caller, bytes, idempotencyKey(request)));
      const minimal = prefersMinimal(request);
      const options = {
        idempotencyKey: idempotencyKey(request),
        attemptId: attempt_id,
        minimal,
        traceparent: request.headers.get("traceparent"),
      };
      const { review, replayed, continuation } = await createReview(caller, bytes, options);
      const claim = { continuation: continuation && wireContinuation(continuation) };
      return preferred({ ...wirePreferred(review, minimal), ...claim }, minimal, replayed ? 200 : 201);
    },
  },
  {
    method: "post",
    path: "/agents/{name}/reviews",
    operationId: "submitReview",
    tag: "Reviews",
    summary: "Post a payload on an agent's behalf",
    description: "For managers and admins. The review is the agent's, and its audit row names the user.",
    request: { params: z.object({ name: agentName }), body: anyPayload },
    responses: { 201: content(review, "The new review."), 200: content(review, "For a replay, the first review.") },
    refusals: POST_REFUSALS,
    async handle({ caller, params: { name = "" }, request }) {
      const { review, replayed } = await submitReview(caller, name, await readBytes(request));
      return json(wireReview(review), replayed ? 200 : 201);
    },
  },
  {
    method: "get",
    path: "/reviews",
    operationId: "listReviews",
    tag: "Reviews",
    summary: "List the reviews that the caller may see",
    request: { query: reviewQuery },
    responses: { 200: content(pageOf(listedReview), "One page, without payloads.") },
    async handle({ caller, query }) {
      const { items, next_cursor } = await listReviews(caller, query);
      return json({ items: items.map(wireListed), next_cursor });
    },
  },
  {
    method: "get",
    path: "/reviews/{id}",
    operationId: "getReview",
    tag: "Reviews",
    summary: "Read a review, or wait until it is no longer pending",
    request: { params, query: waitQuery },
    responses: { 200: content(review, "The review. Secrets are masked for users.") },
    refusals: { 429: "too_many_waits" },
    handle: async (call) => json(wireReview(await getReview(call.caller, call.id, waitOf(call)))),
  },
  {
    method: "get",
    path: "/reviews/{id}/inspection",
    operationId: "getInspection",
    tag: "Reviews",
    summary: "Read what the tool's schemas say of the call",
    description: "It is null without a call, and for a call that is no longer pending if its schema has changed.",
    request: { params },
    responses: { 200: content(z.object({ inspection: inspection.nullable() }), "As the review page shows it.") },
    refusals: { 410: "purged" },
    async handle({ caller, id }) {
      const found = await readInspection(caller, id);
      const defaults = found?.defaults.map((each) => ({ ...each, value: verbatim(each.value) }));
      return json({ inspection: found ? { ...found, defaults } : null });
    },
  },
  {
    method: "get",
    path: "/reviews/{id}/original",
    operationId: "getOriginal",
    tag: "Reviews",
    summary: "Read the bytes as they were posted",
    description: "Nothing is masked, so for a user this is audited.",
    request: { params },
    responses: { 200: { description: "The body.", content: { "application/octet-stream": { schema: z.string() } } } },
    refusals: { 410: "purged" },
    async handle({ caller, id }) {
      const bytes = new Uint8Array(await revealOriginal(caller, id));
      return reply(bytes, 200, { "content-type": "application/octet-stream" });
    },
  },
  {
    method: "get",
    path: "/reviews/{id}/payload",
    operationId: "getPayload",
    tag: "Reviews",
    summary: "Read the normalised payload",
    description:
      "The review's `checksum` is the SHA-256 of these bytes. Nothing is masked, so for a user this is audited.",
    request: { params },
    responses: { 200: content(jsonObject, "The payload.") },
    refusals: { 410: "purged" },
    handle: async ({ caller, id }) =>
      reply(await revealText(caller, id, "payload"), 200, { "content-type": "application/json" }),
  },
];
