"use server";

import { asUser } from "@/app/action";
import { addAgent } from "@/lib/agents/add-agent";

export async function addAgentAction(name: string) {
  return asUser((user) => addAgent(user, name));
}
