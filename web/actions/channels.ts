"use server";

import { addChannel, rotateSecret } from "@/lib/notifications/channels/save-channel";
import { changeChannel } from "@/lib/notifications/delivery/change-channel";
import { deleteChannel } from "@/lib/notifications/delivery/switch-channel";
import { testChannel } from "@/lib/notifications/delivery/test-channel";
import type { ChannelInput } from "@/lib/notifications/types";
import { asUser } from "@/web/action";

export async function addChannelAction(type: string, input: ChannelInput) {
  return asUser((admin) => addChannel(admin, type, input));
}

export async function changeChannelAction(id: string, changes: Partial<ChannelInput & { enabled: boolean }>) {
  return asUser((admin) => changeChannel(admin, id, changes));
}

export async function rotateSecretAction(id: string) {
  return asUser((admin) => rotateSecret(admin, id));
}

export async function deleteChannelAction(id: string) {
  return asUser((admin) => deleteChannel(admin, id));
}

export async function testChannelAction(id: string) {
  return asUser((admin) => testChannel(admin, id));
}
