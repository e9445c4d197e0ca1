import { z } from "zod";
import type { Actor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { findChannel } from "@/lib/notifications/channels/list-channels";
import { editChannel } from "@/lib/notifications/channels/save-channel";
import type { ChannelInput, SavedChannel } from "@/lib/notifications/types";
import { setChannelEnabled } from "./switch-channel";

/** `editChannel` checks the rest. */
const changes = z.looseObject({
  enabled: z.boolean().optional(),
  settings: z.record(z.string(), z.unknown()).optional(),
});

/** Lays the given fields over those of a channel. A setting that is null is removed. */
export async function changeChannel(actor: Actor, id: string, input: unknown): Promise<SavedChannel> {
  const { id: found, name, agent, queues, priorities, kinds, settings } = await findChannel(actor, id);
  const { enabled, ...given } = parseInput(changes, input);
  const whole = { name, agent, queues, priorities, kinds, ...given, settings: { ...settings, ...given.settings } };
  const isEdit = Object.keys(given).length > 0;
  const saved = isEdit ? await editChannel(actor, found, whole as ChannelInput) : { id: found, generated: [] };
  if (enabled !== undefined) await setChannelEnabled(actor, found, enabled);
  return saved;
}
