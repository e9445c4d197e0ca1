import { z } from "zod";
import { refuseFields } from "@/lib/base/errors";
import { stringifyJson } from "@/lib/base/json/stringify";
import { isObject, type Json } from "@/lib/base/json/value";
import { outcomeRequest, resumeRequest, withdrawRequest } from "@/lib/reviews/requests";
import { reportOutcome } from "@/lib/reviews/resume/outcome";
import { resume } from "@/lib/reviews/resume/resume";
import { withdraw } from "@/lib/reviews/resume/withdraw";
import { asText, readFields } from "@/server/api/base/body";
import { type Endpoint, json } from "@/server/api/base/endpoint";
import { body, content, continuation, params, preferredReview, review } from "@/server/api/base/shapes";
import { preferHeader, preferred, prefersMinimal } from "./prefer";
import { waitOf, waitQuery } from "./wait";
import { wireContinuation, wirePreferred, wireReview } from "./wire";

const preconditions = z
  .record(z.string(), z.string())
  .optional()
  .describe("The version now of each precondition that the checkpoint gave.");

function asVersions(value: Json): [string, string][] {
  if (isObject(value))
    return [...value].flatMap(([name, version]) => (version === null ? [] : [[name, asText(version)]]));
  throw refuseFields("invalid_request", "The request is not valid", [
    { pointer: "/preconditions", detail: "Expected an object from names to versions" },
  ]);
}

export const resumingEndpoints: Endpoint[] = [
  {
    method: "post",
    path: "/reviews/{id}/resume",
    operationId: "resumeReview",
    tag: "Resuming",
    summary: "Wait for the decision and claim it",
    description:
      "For agents. A decision is released once. The same `attempt_id` gets it again for 120 seconds, until an outcome.",
    request: { params, query: waitQuery, headers: preferHeader, body: body(resumeRequest.extend({ preconditions })) },
    responses: {
      200: content(continuation, "What to do. Run a tool only if `action` is `run`."),
      202: content(z.object({ review: preferredReview }), "Still pending. Ask again."),
    },
    refusals: {
      403: "invalid_resume_token",
      409: "already_resumed, stale, task_halted",
      410: "purged",
      422: "checksum_mismatch",
      429: "too_many_waits",
    },
    async handle(call) {
      const conversions = { tool_version: asText, preconditions: asVersions };
      const minimal = prefersMinimal(call.request);
      const fields = await readFields<Parameters<typeof resume>[2]>(call.request, conversions);
      const { review, continuation } = await resume(call.caller, call.id, fields, waitOf(call), minimal);
      const reply = { ...(continuation && wireContinuation(continuation)), review: wirePreferred(review, minimal) };
      return preferred(reply, minimal, continuation ? 200 : 202);
    },
  },
  {
    method: "post",
    path: "/reviews/{id}/outcome",
    operationId: "reportOutcome",
    tag: "Resuming",
    summary: "Report what happened after the resume",
    description: "For the agent and the attempt that resumed.",
    request: {
      params,
      headers: preferHeader,
      body: body(outcomeRequest.extend({ result: z.unknown().optional(), error: z.unknown().optional() })),
    },
    responses: { 200: content(preferredReview, "The finished review.") },
    refusals: { 409: "not_resumed, attempt_mismatch, already_finished" },
    async handle({ caller, id, request }) {
      const conversions = { result: stringifyJson, error: stringifyJson };
      const reported = reportOutcome(caller, id, await readFields(request, conversions, { nonFinite: true }));
      const minimal = prefersMinimal(request);
      return preferred(wirePreferred(await reported, minimal), minimal);
    },
  },
  {
    method: "post",
    path: "/reviews/{id}/withdraw",
    operationId: "withdrawReview",
    tag: "Resuming",
    summary: "Withdraw a review that has not been resumed",
    description: "For the agent that posted it. A halt stays in force.",
    request: { params, body: body(withdrawRequest, false) },
    responses: { 200: content(review, "The withdrawn review.") },
    refusals: { 409: "already_decided, already_resumed" },
    handle: async ({ caller, id, request }) => json(wireReview(await withdraw(caller, id, await readFields(request)))),
  },
];
