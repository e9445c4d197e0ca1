import { z } from "zod";
import { GRANT_ENDINGS } from "@/db/types";
import { sessionRequest } from "@/lib/reviews/requests";
import { grantsQuery, listGrants, revokeGrant } from "@/lib/reviews/sessions/grants";
import { startSession, stopSession } from "@/lib/reviews/sessions/stop";
import { readFields } from "@/server/api/base/body";
import { type Endpoint, json } from "@/server/api/base/endpoint";
import { actor, body, content, time } from "@/server/api/base/shapes";

const grant = z
  .object({
    id: z.uuid(),
    status: z.enum(["active", "used_up", "expired", ...GRANT_ENDINGS]),
    by: actor,
    agent: z.string(),
    session_id: z.string(),
    tool: z.string(),
    rule: z.string(),
    review: z.object({ id: z.uuid(), number: z.int(), title: z.string() }).describe("The call that it was given with."),
    vary: z.array(z.string()),
    calls: z.int(),
    used: z.int(),
    created_at: time,
    expires_at: time,
  })
  .meta({ id: "Grant" });

const session = z.object({
  agent: z.string(),
  session_id: z.string(),
  stop: z.object({ by: actor, at: time, note: z.string().nullable() }).nullable(),
});

export const sessionEndpoints: Endpoint[] = [
  {
    method: "get",
    path: "/grants",
    operationId: "listGrants",
    tag: "Deciding",
    summary: "List the active grants",
    description: "For users, newest first. A user sees a grant if they see the review with which it was given.",
    request: { query: grantsQuery },
    responses: {
      200: content(z.object({ items: z.array(grant), next_cursor: z.string().nullable() }), "A page of grants."),
    },
    handle: async ({ caller, query }) => json(await listGrants(caller, query)),
  },
  {
    method: "post",
    path: "/grants/{id}/revoke",
    operationId: "revokeGrant",
    tag: "Deciding",
    summary: "Revoke a grant",
    description:
      "For users who may decide. The calls that it passed and that are not collected yet go back to a person.",
    request: { params: z.object({ id: z.uuid().describe("The grant's id.") }) },
    responses: { 200: content(grant, "The grant, which passes nothing now.") },
    handle: async ({ caller, id }) => json(await revokeGrant(caller, id)),
  },
  {
    method: "post",
    path: "/sessions/stop",
    operationId: "stopSession",
    tag: "Deciding",
    summary: "Stop a run",
    description:
      "For users who may decide. Its waiting reviews are rejected, its grants end, and its further calls are rejected as they arrive.",
    request: { body: body(sessionRequest) },
    responses: {
      200: content(session.extend({ rejected: z.int() }), "The session, and how many of its reviews were rejected."),
    },
    refusals: { 404: "not_found" },
    handle: async ({ caller, request }) => json(await stopSession(caller, await readFields(request))),
  },
  {
    method: "post",
    path: "/sessions/start",
    operationId: "startSession",
    tag: "Deciding",
    summary: "Start a stopped run again",
    description: "For users who may decide. Asking again changes nothing.",
    request: { body: body(sessionRequest) },
    responses: { 200: content(session, "The session, which is not stopped now.") },
    refusals: { 404: "not_found" },
    handle: async ({ caller, request }) => json(await startSession(caller, await readFields(request))),
  },
];
