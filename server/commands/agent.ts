import { addAgent } from "@/lib/agents/add-agent";
import { findAgent, listAgents } from "@/lib/agents/list-agents";
import { revokeKey } from "@/lib/agents/revoke-key";
import { rotateKey } from "@/lib/agents/rotate-key";
import type { Agent } from "@/lib/agents/types";
import { asTypedNumber } from "@/lib/base/json/typed-number";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { inColumns } from "./columns";
import { type OutputFlags, withInstall } from "./with-install";

export const add = (name: string, flags: OutputFlags) =>
  withInstall(
    flags,
    () => addAgent(COMMAND_LINE, name),
    (agent) => `Created the agent ${agent.name}. Its key is shown only this once:\n\n${agent.key}`,
  );

const rowsOf = ({ name, keys }: Agent) =>
  keys.length === 0
    ? [[name, "no live key"]]
    : keys.map(({ id, hint, last_used_at, expires_at }) => [name, id, hint, last_used_at ?? "never", expires_at ?? ""]);

export const list = (flags: OutputFlags) =>
  withInstall(
    flags,
    async () => ({ items: await listAgents(COMMAND_LINE) }),
    ({ items }) =>
      items.length > 0
        ? inColumns([["AGENT", "KEY ID", "ENDS IN", "LAST USED", "EXPIRES"], ...items.flatMap(rowsOf)])
        : "There are no agents.",
  );

export const rotate = (name: string, flags: OutputFlags & { graceHours: string }) =>
  withInstall(
    flags,
    () => rotateKey(COMMAND_LINE, name, { grace_hours: asTypedNumber(flags.graceHours) }),
    (agent) => `${agent.name} has a new key, which is shown only this once:\n\n${agent.key}`,
  );

export const revoke = (name: string, keyId: string, flags: OutputFlags) =>
  withInstall(
    flags,
    () => revokeKey(COMMAND_LINE, { name, keyId }).then(() => findAgent(COMMAND_LINE, name)),
    () => `Revoked that key of ${name}.`,
  );
