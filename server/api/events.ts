import { z } from "zod";
import { eventQuery, listEvents } from "@/lib/events/list";
import { BULKY_PARTS } from "@/lib/events/types";
import { type Endpoint, json } from "@/server/api/base/endpoint";
import { auditRow, content, listedReview } from "@/server/api/base/shapes";

const eventReview = listedReview.pick({
  id: true,
  number: true,
  url: true,
  kind: true,
  status: true,
  version: true,
  agent: true,
  handed_to: true,
  session_id: true,
  task_id: true,
  correlation_id: true,
  group_id: true,
  risk: true,
  priority: true,
  queue: true,
  deadline: true,
  checksum: true,
  decision: true,
  tool_call: true,
  resume_token: true,
});

const event = z
  .object({
    id: z.string().describe("The same in every read, and as a webhook's `webhook-id`."),
    type: z.string().describe("The audit action, such as `review.approved`. Ignore types that you do not know."),
    timestamp: z.iso.datetime().describe("When it happened."),
    data: z.object({
      actor: auditRow.shape.actor,
      review: eventReview.describe("As it is now, not as it was at `timestamp`. Secrets are masked, for agents too."),
      omitted: z.array(z.enum(BULKY_PARTS)).describe("The parts of `review` that are null because they are large."),
    }),
  })
  .meta({ id: "Event" });

const page = z.object({
  items: z.array(event),
  next_cursor: z.string().describe("Where to go on from. It is there even when the page is empty."),
});

export const eventEndpoints: Endpoint[] = [
  {
    method: "get",
    path: "/events",
    operationId: "listEvents",
    tag: "Events",
    summary: "Follow the changes to the reviews that the caller may see",
    description: "Oldest first, with no gaps. Webhooks carry the same events.",
    request: { query: eventQuery },
    responses: { 200: content(page, "The next events. Fewer than `limit` means that there are no more for now.") },
    refusals: { 429: "too_many_waits" },
    handle: async ({ query, request, caller, credential }) =>
      json(await listEvents({ caller, credential }, query, request.signal)),
  },
];
