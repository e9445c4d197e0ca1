import { z } from "zod";
import { KINDS, LEVELS } from "@/db/types";
import type { Actor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { findChannel, listChannelChoices, listChannels } from "@/lib/notifications/channels/list-channels";
import { addChannel, rotateSecret } from "@/lib/notifications/channels/save-channel";
import { changeChannel } from "@/lib/notifications/delivery/change-channel";
import { deleteChannel } from "@/lib/notifications/delivery/switch-channel";
import { testChannel } from "@/lib/notifications/delivery/test-channel";
import type { ChannelInput, SavedChannel } from "@/lib/notifications/types";
import { readFields } from "@/server/api/base/body";
import { type Endpoint, json } from "@/server/api/base/endpoint";
import { body, content, jsonObject, listOf, time } from "@/server/api/base/shapes";

const texts = z.array(z.string());
const fields = z.object({
  name: z.string(),
  agent: z.string().nullable().describe("For a webhook that belongs to one agent."),
  queues: texts.describe("An empty list lets everything through, here and in the next two."),
  priorities: z.array(z.enum(LEVELS)),
  kinds: z.array(z.enum(KINDS)),
  settings: jsonObject.describe("`GET /channel-types` lists each type's. Secret ones are never given back."),
});

const channel = z
  .object({
    id: z.uuid(),
    type: z.string(),
    ...fields.shape,
    secrets: texts.describe("The names of the secret settings that have a value."),
    hosts: texts,
    enabled: z.boolean(),
    last_delivered_at: time.nullable(),
    failing_since: time.nullable(),
    last_error: z.string().nullable(),
    waiting: z.int(),
    failed: z.int(),
  })
  .meta({ id: "Channel" });

const saved = content(
  z.object({
    ...channel.shape,
    generated: z.record(z.string(), z.string()).describe("Secrets that were just made, such as a webhook's `secret`."),
  }),
  "The channel. What is in `generated` is shown only this once.",
);

const type = z.object({ type: z.string(), label: z.string(), description: z.string(), fields: z.array(jsonObject) });
const typed = z.looseObject({ type: z.string() });
const params = z.object({ id: z.uuid().describe("The channel's id.") });

const wireSaved = async (admin: Actor, { id, generated }: SavedChannel, status = 200) =>
  json(
    {
      ...(await findChannel(admin, id)),
      generated: Object.fromEntries(generated.map(({ name, value }) => [name, value])),
    },
    status,
  );

export const channelEndpoints: Endpoint[] = [
  {
    method: "get",
    path: "/channel-types",
    operationId: "listChannelTypes",
    tag: "Channels",
    summary: "List the types of channel, with their settings",
    responses: { 200: content(listOf(type), "All types.") },
    handle: async ({ caller }) =>
      json({ items: (await listChannelChoices(caller)).types.map(({ mayBelongToAgent: _, ...type }) => type) }),
  },
  {
    method: "get",
    path: "/channels",
    operationId: "listChannels",
    tag: "Channels",
    summary: "List the channels",
    responses: { 200: content(listOf(channel), "All channels.") },
    handle: async ({ caller }) => json({ items: await listChannels(caller) }),
  },
  {
    method: "post",
    path: "/channels",
    operationId: "addChannel",
    tag: "Channels",
    summary: "Create a channel",
    request: { body: body(fields.partial().required({ name: true, settings: true }).extend({ type: z.string() })) },
    responses: { 201: saved },
    async handle({ caller, request }) {
      const { type, ...input } = parseInput(typed, await readFields(request));
      return wireSaved(caller, await addChannel(caller, type, input as Partial<ChannelInput> as ChannelInput), 201);
    },
  },
  {
    method: "patch",
    path: "/channels/{id}",
    operationId: "changeChannel",
    tag: "Channels",
    summary: "Change, disable or enable a channel",
    description:
      "What is left out stays as it is, and a setting that is null is removed. A new destination needs its secrets again.",
    request: { params, body: body(fields.extend({ enabled: z.boolean() }).partial()) },
    responses: { 200: saved },
    handle: async ({ caller, id, request }) =>
      wireSaved(caller, await changeChannel(caller, id, await readFields(request))),
  },
  {
    method: "delete",
    path: "/channels/{id}",
    operationId: "deleteChannel",
    tag: "Channels",
    summary: "Delete a channel",
    request: { params },
    responses: { 200: content(z.object({ id: z.uuid() }), "It is deleted, with its settings.") },
    handle: ({ caller, id }) => deleteChannel(caller, id).then(() => json({ id })),
  },
  {
    method: "post",
    path: "/channels/{id}/rotate-secret",
    operationId: "rotateChannelSecret",
    tag: "Channels",
    summary: "Replace a channel's generated secret",
    request: { params },
    responses: { 200: saved },
    refusals: { 409: "conflict" },
    handle: async ({ caller, id }) => wireSaved(caller, await rotateSecret(caller, id)),
  },
  {
    method: "post",
    path: "/channels/{id}/test",
    operationId: "testChannel",
    tag: "Channels",
    summary: "Send a test through a channel",
    request: { params },
    responses: { 200: content(z.object({ delivered: z.boolean(), detail: z.string().nullable() }), "How it went.") },
    handle: async ({ caller, id }) => json(await testChannel(caller, id)),
  },
];
