"use client";

import { Bot } from "lucide-react";
import { useState } from "react";
import { AddButton } from "@/components/forms/add-button";
import { type RowAction, RowMenu } from "@/components/forms/row-menu";
import { Badge } from "@/components/ui/badge";
import { EmptyState } from "@/components/ui/empty-state";
import { Section } from "@/components/ui/section";
import { ActionsTh, Table, Td, Th } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { Agent, AgentKey } from "@/lib/agents/types";
import { AddAgentDialog, RevokeDialog, RotateDialog } from "./agent-dialogs";

export function Agents({ agents }: { agents: Agent[] }) {
  const [adding, setAdding] = useState(false);
  return (
    <Section
      title="Agents"
      description="A key lets one agent post reviews and resume them. It can never decide one."
      aside={<AddButton onClick={() => setAdding(true)}>New agent</AddButton>}
    >
      {agents.length === 0 ? (
        <EmptyState icon={Bot} title="No agents yet" className="rounded-lg border border-dashed">
          Create one for each program that should stop and wait for a person.
        </EmptyState>
      ) : (
        <Table label="Agents">
          <thead>
            <tr>
              <Th className="w-1/3">Agent</Th>
              <Th className="max-sm:hidden">Keys</Th>
              <ActionsTh />
            </tr>
          </thead>
          <tbody>
            {agents.map((agent) => (
              <AgentRow key={agent.name} agent={agent} />
            ))}
          </tbody>
        </Table>
      )}
      {adding && <AddAgentDialog onClose={() => setAdding(false)} />}
    </Section>
  );
}

function Keys({ keys }: { keys: AgentKey[] }) {
  if (keys.length === 0) return <Badge>No key</Badge>;
  return (
    <ul className="space-y-1.5">
      {keys.map((key) => (
        <li key={key.id} className="flex flex-wrap items-center gap-x-3 gap-y-0.5 text-muted">
          <code className="text-xs text-ink">…{key.hint}</code>
          <span className="max-sm:hidden">
            Created <Time at={key.created_at} />
          </span>
          <span>
            {key.last_used_at ? (
              <>
                Last used <Time at={key.last_used_at} />
              </>
            ) : (
              "Never used"
            )}
          </span>
          {key.expires_at && (
            <Badge tone="warning">
              Ends <Time at={key.expires_at} />
            </Badge>
          )}
        </li>
      ))}
    </ul>
  );
}

function AgentRow({ agent }: { agent: Agent }) {
  const [rotating, setRotating] = useState(false);
  const [revoking, setRevoking] = useState<AgentKey | null>(null);
  const actions: RowAction[] = [
    { label: agent.keys.length > 0 ? "Rotate key" : "Create key", open: () => setRotating(true) },
    ...agent.keys.map((key) => ({ label: `Revoke key …${key.hint}`, danger: true, open: () => setRevoking(key) })),
  ];
  return (
    <tr>
      <Td className="max-sm:w-full">
        <div className="font-medium wrap-anywhere">{agent.name}</div>
        <div className="mt-1 sm:hidden">
          <Keys keys={agent.keys} />
        </div>
      </Td>
      <Td className="max-sm:hidden">
        <Keys keys={agent.keys} />
      </Td>
      <Td>
        <RowMenu subject={agent.name} actions={actions} />
        {rotating && <RotateDialog agent={agent} onClose={() => setRotating(false)} />}
        {revoking && <RevokeDialog name={agent.name} agentKey={revoking} onClose={() => setRevoking(null)} />}
      </Td>
    </tr>
  );
}
