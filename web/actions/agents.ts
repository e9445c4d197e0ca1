"use server";

import { addAgent } from "@/lib/agents/add-agent";
import { revokeKey } from "@/lib/agents/revoke-key";
import { rotateKey } from "@/lib/agents/rotate-key";
import { asUser } from "@/web/action";

export async function addAgentAction(name: string) {
  return asUser((admin) => addAgent(admin, name));
}

export async function rotateKeyAction(name: string, graceHours: number) {
  return asUser((admin) => rotateKey(admin, name, { grace_hours: graceHours }));
}

export async function revokeKeyAction(name: string, keyId: string) {
  return asUser((admin) => revokeKey(admin, { name, keyId }));
}
