import { z } from "zod";
import type { Actor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { lockChannel } from "@/lib/notifications/channels/read-channels";
import { rewriteChannel } from "@/lib/notifications/channels/save-channel";
import type { SavedChannel } from "@/lib/notifications/types";
import { switchChannel } from "./switch-channel";

/** `rewriteChannel` checks the rest. */
const changes = z.looseObject({
  enabled: z.boolean().optional(),
  settings: z.record(z.string(), z.unknown()).optional(),
});

/** Lays the given fields over those of a channel, all or none. A setting that is null is removed. */
export async function changeChannel(actor: Actor, id: string, input: unknown): Promise<SavedChannel> {
  authorize(actor, "install.configure");
  const { enabled, ...given } = parseInput(changes, input);
  return runtime().db.transaction(async (tx) => {
    const old = await lockChannel(tx, id);
    const { name, agent, queues, priorities, kinds, settings } = old;
    const whole = { name, agent, queues, priorities, kinds, ...given, settings: { ...settings, ...given.settings } };
    const isEdit = Object.keys(given).length > 0;
    const saved = isEdit ? await rewriteChannel(tx, actor, old, whole) : { id: old.id, generated: [] };
    if (enabled !== undefined) await switchChannel(tx, actor, await lockChannel(tx, id), enabled);
    return saved;
  });
}
