import { addAgent } from "@/lib/agents/add-agent";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { type OutputFlags, withInstall } from "./with-install";

export const add = (name: string, flags: OutputFlags) =>
  withInstall(
    flags,
    () => addAgent(COMMAND_LINE, name),
    (agent) => `Created the agent ${agent.name}. Its key is shown only this once:\n\n${agent.key}`,
  );
