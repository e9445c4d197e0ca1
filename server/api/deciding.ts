import { isRefusal, refuseFields } from "@/lib/base/errors";
import { requestSummary } from "@/lib/model/summaries/request";
import { decide } from "@/lib/reviews/decide/decide";
import { revoke } from "@/lib/reviews/decide/revoke";
import { decisionFields, liftRequest, revokeRequest, settleRequest } from "@/lib/reviews/requests";
import { settle } from "@/lib/reviews/resume/settle";
import { lift } from "@/lib/reviews/triage/lift";
import { asText, readFields } from "@/server/api/base/body";
import { type Endpoint, json } from "@/server/api/base/endpoint";
import { body, content, jsonObject, params, preferredReview, review } from "@/server/api/base/shapes";
import { preferHeader, preferred, prefersMinimal } from "./prefer";
import { wirePreferred, wireReview } from "./wire";

const editedArguments = jsonObject
  .optional()
  .describe("For `edit`: all of the new arguments. A mask left in its place keeps the stored value.");

/** lib/ points into the arguments. Here they are one field of the request. */
function pointIntoRequest(error: unknown): never {
  if (!isRefusal(error) || error.code !== "invalid_arguments" || !error.details.errors) throw error;
  const errors = error.details.errors.map((issue) => ({ ...issue, pointer: `/arguments${issue.pointer}` }));
  throw refuseFields(error.code, "The arguments are refused", errors);
}

export const decidingEndpoints: Endpoint[] = [
  {
    method: "post",
    path: "/reviews/{id}/decision",
    operationId: "decideReview",
    tag: "Deciding",
    summary: "Approve, edit, reject, answer or requeue",
    description: "For users. One decision wins, and an identical retry of it gets 200.",
    request: { params, headers: preferHeader, body: body(decisionFields.extend({ arguments: editedArguments })) },
    responses: { 200: content(preferredReview, "The review as decided.") },
    refusals: {
      403: "own_request, passkey_required",
      409: "already_decided, version_conflict, conflict",
      422: "decision_not_allowed, confirmation_required, invalid_arguments, denied_by_policy",
    },
    async handle({ caller, id, request }) {
      const decided = decide(caller, id, await readFields(request, { arguments: asText }));
      const minimal = prefersMinimal(request);
      return preferred(wirePreferred(await decided.catch(pointIntoRequest), minimal), minimal);
    },
  },
  {
    method: "post",
    path: "/reviews/{id}/summary",
    operationId: "requestSummary",
    tag: "Deciding",
    summary: "Ask the model for a new summary",
    description: "For users who may decide. While one is on its way, asking again changes nothing.",
    request: { params },
    responses: { 202: content(review, "The review, still with the summary that it had.") },
    refusals: { 409: "already_decided, no_model" },
    handle: async ({ caller, id }) => json(wireReview(await requestSummary(caller, id)), 202),
  },
  {
    method: "post",
    path: "/reviews/{id}/revoke",
    operationId: "revokeDecision",
    tag: "Deciding",
    summary: "Take back an approval, an edit or a decision",
    description:
      "For users, until an agent has collected the decision. On a pending review it takes back the caller's own " +
      "approval, or else the edit. An ended review that halts a task is reopened. Reopening undoes every edit.",
    request: { params, body: body(revokeRequest, false) },
    responses: {
      200: content(review, "The review, pending. It has a new version, unless only one approval was taken back."),
    },
    refusals: { 409: "already_resumed, already_decided, not_revocable, version_conflict" },
    handle: async ({ caller, id, request }) => json(wireReview(await revoke(caller, id, await readFields(request)))),
  },
  {
    method: "post",
    path: "/reviews/{id}/lift",
    operationId: "liftHalt",
    tag: "Deciding",
    summary: "Lift the halt of a review that is no longer pending",
    description: "For users. The agent may make calls in that task or session again. Asking again changes nothing.",
    request: { params, body: body(liftRequest, false) },
    responses: { 200: content(review, "The review, which halts nothing now.") },
    refusals: { 409: "conflict", 422: "confirmation_required" },
    handle: async ({ caller, id, request }) => json(wireReview(await lift(caller, id, await readFields(request)))),
  },
  {
    method: "post",
    path: "/reviews/{id}/settle",
    operationId: "settleOutcome",
    tag: "Deciding",
    summary: "Settle an unknown outcome",
    description: "For users, when an agent resumed and then reported nothing for an hour.",
    request: { params, body: body(settleRequest) },
    responses: { 200: content(review, "The finished review.") },
    refusals: { 409: "conflict, already_finished" },
    handle: async ({ caller, id, request }) => json(wireReview(await settle(caller, id, await readFields(request)))),
  },
];
