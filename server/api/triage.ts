import { z } from "zod";
import { decideMany } from "@/lib/reviews/bulk/decide-many";
import { assignRequest, bulkRequest, commentRequest, extendRequest, moveRequest } from "@/lib/reviews/requests";
import { assign } from "@/lib/reviews/triage/assign";
import { comment, listComments } from "@/lib/reviews/triage/comments";
import { extend } from "@/lib/reviews/triage/extend";
import { move } from "@/lib/reviews/triage/move";
import { listViewers } from "@/lib/reviews/triage/viewers";
import { STATUSES } from "@/lib/reviews/types";
import { readFields } from "@/server/api/base/body";
import { type Endpoint, json } from "@/server/api/base/endpoint";
import { actor, body, content, pageOf, params, review } from "@/server/api/base/shapes";
import { wireReview } from "./wire";

const whole = (items: unknown[]) => json({ items, next_cursor: null });

const comments = content(
  pageOf(z.object({ id: z.int(), by: actor, at: z.iso.datetime(), text: z.string() })),
  "All of the review's comments, oldest first.",
);

const bulkResult = z.union([
  z.object({ id: z.string(), ok: z.literal(true), status: z.enum(STATUSES) }),
  z.object({ id: z.string(), ok: z.literal(false), code: z.string(), detail: z.string() }),
]);

const whilePending = { method: "post", tag: "Triage", refusals: { 409: "already_decided" } } as const;

export const triageEndpoints: Endpoint[] = [
  {
    ...whilePending,
    path: "/reviews/{id}/assign",
    operationId: "assignReview",
    summary: "Take a review, give it to someone, or let it go",
    description: "For users. It is advice, and lapses after 30 minutes or when the review changes queue.",
    request: { params, body: body(assignRequest) },
    responses: { 200: content(review, "The review.") },
    handle: async ({ caller, id, request }) => json(wireReview(await assign(caller, id, await readFields(request)))),
  },
  {
    ...whilePending,
    path: "/reviews/{id}/move",
    operationId: "moveReview",
    summary: "Move a review to another queue",
    description: "For users. An operator who could not approve it alone may move it only to `managers`.",
    request: { params, body: body(moveRequest) },
    responses: { 200: content(review, "The review.") },
    handle: async ({ caller, id, request }) => json(wireReview(await move(caller, id, await readFields(request)))),
  },
  {
    ...whilePending,
    path: "/reviews/{id}/extend",
    operationId: "extendDeadline",
    summary: "Give a review a later deadline",
    description: "For users. At most 30 days from now.",
    request: { params, body: body(extendRequest) },
    responses: { 200: content(review, "The review.") },
    handle: async ({ caller, id, request }) => json(wireReview(await extend(caller, id, await readFields(request)))),
  },
  {
    method: "post",
    path: "/reviews/{id}/comments",
    operationId: "addComment",
    tag: "Triage",
    summary: "Comment on a review",
    description: "For users. No agent is shown a comment.",
    request: { params, body: body(commentRequest) },
    responses: { 200: comments },
    handle: async ({ caller, id, request }) => whole(await comment(caller, id, await readFields(request))),
  },
  {
    method: "get",
    path: "/reviews/{id}/comments",
    operationId: "listComments",
    tag: "Triage",
    summary: "Read a review's comments",
    request: { params },
    responses: { 200: comments },
    handle: async ({ caller, id }) => whole(await listComments(caller, id)),
  },
  {
    method: "get",
    path: "/reviews/{id}/viewers",
    operationId: "listViewers",
    tag: "Triage",
    summary: "See who else has a review open",
    request: { params },
    responses: {
      200: content(pageOf(z.object({ id: z.uuid(), email: z.string(), name: z.string() })), "The other users."),
    },
    handle: async ({ caller, id }) => whole(await listViewers(caller, id)),
  },
  {
    method: "post",
    path: "/decisions",
    operationId: "decideMany",
    tag: "Deciding",
    summary: "Approve or reject many reviews",
    description: "For users. Each has its own version and its own result. None that needs confirming is approved.",
    request: { body: body(bulkRequest) },
    responses: { 200: content(z.object({ results: z.array(bulkResult) }), "One result for each review, in order.") },
    handle: async ({ caller, request }) => json({ results: await decideMany(caller, await readFields(request)) }),
  },
];
