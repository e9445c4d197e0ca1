import { setTimeout as sleep } from "node:timers/promises";
import { addTokenFor } from "@/lib/accounts/add-token";
import { addUser } from "@/lib/accounts/add-user";
import { addAgent } from "@/lib/agents/add-agent";
import { closeRuntime, openRuntime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { addChannel } from "@/lib/notifications/channels/save-channel";
import { applyPolicy } from "@/lib/policy/apply";
import { LIMIT } from "./history";
import type { Receiver } from "./receiver";
import type { Stack } from "./stack";

export interface Cast {
  agentKeys: string[];
  operators: { email: string; token: string }[];
}

const POLICY = `
rules:
  - { name: allowed, when: { tool: read_balance }, effect: allow }
  - { name: denied, when: { tool: close_account }, effect: deny }
  - { name: limited, when: { tool: small_refund }, effect: allow, limits: [{ max: ${LIMIT}, per: 24h, by: args.value }] }
  - { name: past the limit, when: { tool: small_refund }, effect: deny }
  - { name: grantable, when: { tool: run_tests }, effect: review, grants: { for: 1h, calls: 50 } }
`;

/** Four agents with a webhook each, three operators and a policy. */
export async function addCast({ database, secret, url }: Stack, receiver: Receiver): Promise<Cast> {
  const cast: Cast = { agentKeys: [], operators: [] };
  const databaseUrl = database.urlOf(database.port);
  openRuntime({ databaseUrl, secret, publicUrl: url, rateLimit: 1, logTo: process.stderr });
  try {
    for (const agent of ["agent-1", "agent-2", "agent-3", "agent-4"]) {
      cast.agentKeys.push((await addAgent(COMMAND_LINE, agent)).key);
      const settings = { url: receiver.urlFor(agent) };
      const { generated } = await addChannel(COMMAND_LINE, "webhook", { name: agent, agent, settings });
      for (const { value } of generated) receiver.trust(agent, value);
    }
    for (const email of ["one@example.com", "two@example.com", "three@example.com"]) {
      await addUser(COMMAND_LINE, { email, role: "operator" });
      cast.operators.push({ email, ...(await addTokenFor(COMMAND_LINE, email)) });
    }
    await applyPolicy(COMMAND_LINE, POLICY);
  } finally {
    await closeRuntime();
  }
  // Channels and the policy are promised to hold on every replica within a second.
  await sleep(1000);
  return cast;
}
