import { z } from "zod";
import { ROLES } from "@/db/types";
import type { Actor } from "@/lib/base/actors";
import { linkMember, listMembers, memberLink, unlinkMember } from "@/lib/notifications/channels/slack-members";
import { deliveryQuery, listDeliveries } from "@/lib/notifications/delivery/list-deliveries";
import { retryDelivery } from "@/lib/notifications/delivery/retry-delivery";
import { readFields } from "@/server/api/base/body";
import { type Endpoint, json } from "@/server/api/base/endpoint";
import { body, content, listOf, pageOf, time } from "@/server/api/base/shapes";

const text = z.string().nullable();
const delivery = z
  .object({
    id: z.uuid(),
    created_at: time,
    channel: z.object({ id: z.uuid(), name: z.string() }),
    recipient: text,
    reason: z.string(),
    action: text,
    review: z.object({ id: z.uuid(), number: z.int(), title: z.string() }).nullable(),
    state: deliveryQuery.shape.state.unwrap(),
    attempts: z.int(),
    due_at: time,
    detail: text,
    can_retry: z.boolean(),
  })
  .meta({ id: "Delivery" });

const slackIds = z.object({ workspace_id: z.string(), member_id: z.string() });
const members = content(
  listOf(slackIds.extend({ email: z.string(), role: z.enum(ROLES), disabled: z.boolean() })),
  "All members that are linked.",
);
const wireMembers = async (admin: Actor) => json({ items: await listMembers(admin) });

export const deliveryEndpoints: Endpoint[] = [
  {
    method: "get",
    path: "/deliveries",
    operationId: "listDeliveries",
    tag: "Channels",
    summary: "List the deliveries, newest first",
    request: { query: deliveryQuery },
    responses: { 200: content(pageOf(delivery), "One page.") },
    handle: async ({ caller, query }) => json(await listDeliveries(caller, query)),
  },
  {
    method: "post",
    path: "/deliveries/{id}/retry",
    operationId: "retryDelivery",
    tag: "Channels",
    summary: "Try a failed delivery again",
    request: { params: z.object({ id: z.uuid().describe("The delivery's id.") }) },
    responses: { 200: content(z.object({ id: z.uuid() }), "It is queued again.") },
    refusals: { 409: "conflict" },
    handle: ({ caller, id }) => retryDelivery(caller, id).then(() => json({ id })),
  },
  {
    method: "get",
    path: "/slack-members",
    operationId: "listSlackMembers",
    tag: "Channels",
    summary: "List the Slack members that are linked to users",
    responses: { 200: members },
    handle: ({ caller }) => wireMembers(caller),
  },
  {
    method: "post",
    path: "/slack-members",
    operationId: "linkSlackMember",
    tag: "Channels",
    summary: "Link a Slack member to a user",
    request: { body: body(memberLink) },
    responses: { 200: members },
    refusals: { 404: "not_found", 409: "conflict" },
    async handle({ caller, request }) {
      await linkMember(caller, await readFields(request));
      return wireMembers(caller);
    },
  },
  {
    method: "delete",
    path: "/slack-members/{workspace_id}/{member_id}",
    operationId: "unlinkSlackMember",
    tag: "Channels",
    summary: "Unlink a Slack member",
    request: { params: slackIds },
    responses: { 200: members },
    async handle({ caller, params: { workspace_id = "", member_id = "" } }) {
      await unlinkMember(caller, { workspace_id, member_id });
      return wireMembers(caller);
    },
  },
];
