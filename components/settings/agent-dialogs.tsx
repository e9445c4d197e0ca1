import { ActionDialog } from "@/components/forms/action-dialog";
import { Choices } from "@/components/forms/choices";
import type { ShownOnce } from "@/components/forms/credential-dialog";
import { TextField } from "@/components/forms/form";
import type { Agent, AgentKey, IssuedKey } from "@/lib/agents/types";
import { addAgentAction, revokeKeyAction, rotateKeyAction } from "@/web/actions/agents";

const GRACE_CHOICES = [
  { value: "0", label: "Now", detail: "For a key that has leaked. The agent is refused until it has the new one." },
  { value: "1", label: "In 1 hour", detail: "Time to restart the agent." },
  { value: "24", label: "In 1 day", detail: "Time for the next deployment." },
  { value: "168", label: "In 7 days", detail: "For an agent that runs in many places." },
];

const revealKey = ({ name, key }: IssuedKey): ShownOnce => ({
  title: `The key for ${name}`,
  description: "The agent sends it as a Bearer credential in the Authorization header.",
  noun: "key",
  value: key,
});

export function AddAgentDialog({ onClose }: { onClose: () => void }) {
  return (
    <ActionDialog
      title="New agent"
      description="Operators see this name on each of the agent's reviews. It cannot be changed later."
      confirmLabel="Create key"
      submit={(value) => addAgentAction(value("name"))}
      reveal={revealKey}
      onClose={onClose}
    >
      <TextField
        name="name"
        label="Name"
        autoComplete="off"
        autoCapitalize="none"
        spellCheck={false}
        hint="Letters, digits, dots, dashes and underscores, such as billing-bot."
      />
    </ActionDialog>
  );
}

export function RotateDialog({ agent, onClose }: { agent: Agent; onClose: () => void }) {
  const hasKey = agent.keys.length > 0;
  return (
    <ActionDialog
      title={hasKey ? `Rotate the key of ${agent.name}` : `Create a key for ${agent.name}`}
      description="With the new key, the agent reaches all of its earlier reviews."
      confirmLabel={hasKey ? "Rotate key" : "Create key"}
      submit={(value) => rotateKeyAction(agent.name, hasKey ? Number(value("grace")) : 0)}
      reveal={revealKey}
      onClose={onClose}
    >
      {hasKey && <Choices legend="End the old key" name="grace" initial="24" choices={GRACE_CHOICES} />}
    </ActionDialog>
  );
}

export function RevokeDialog({ name, agentKey, onClose }: { name: string; agentKey: AgentKey; onClose: () => void }) {
  return (
    <ActionDialog
      title={`Revoke the key …${agentKey.hint} of ${name}?`}
      description="Requests with this key are refused from now on. The agent's reviews stay. This cannot be undone."
      confirmLabel="Revoke key"
      danger
      submit={() => revokeKeyAction(name, agentKey.id)}
      onClose={onClose}
    />
  );
}
