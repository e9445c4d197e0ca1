import type { ChannelEvent } from "@/lib/audit/types";

const VERBS: Record<ChannelEvent["action"], string> = {
  "channel.created": "created",
  "channel.edited": "edited",
  "channel.secret_rotated": "replaced the secret of",
  "channel.enabled": "enabled",
  "channel.disabled": "disabled",
  "channel.deleted": "deleted",
  "channel.tested": "tested",
  "delivery.retried": "retried a delivery to",
};

export const isChannelEvent = (event: { action: string }): event is ChannelEvent => event.action in VERBS;

/** What the actor did, to follow the actor's name. */
export const describeChannelEvent = ({ action, data }: ChannelEvent): string =>
  `${VERBS[action]} the channel “${data.name}”`;
