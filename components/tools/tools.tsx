"use client";

import { Bot, Wrench } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Section } from "@/components/ui/section";
import { TabLink, Tabs } from "@/components/ui/tabs";
import type { Registry } from "@/lib/tools/types";
import { ToolRow } from "./tool-row";

const EMPTY = "rounded-lg border border-dashed";

function ToolList({ agent, tools }: Registry) {
  if (tools === null) {
    return (
      <EmptyState icon={Wrench} title="No registry" className={EMPTY}>
        This agent may ask to call any tool. It registers its tools with{" "}
        <code className="text-xs">PUT /api/v1/tools</code>.
      </EmptyState>
    );
  }
  if (tools.length === 0) {
    return (
      <EmptyState icon={Wrench} title="The registry is empty" className={EMPTY}>
        Every call from this agent is refused until it registers the tool.
      </EmptyState>
    );
  }
  return (
    <ul aria-label={`Tools of ${agent}`} className="divide-y rounded-lg border">
      {tools.map((tool) => (
        <ToolRow key={tool.name} agent={agent} tool={tool} />
      ))}
    </ul>
  );
}

export function Tools({ agents, registry }: { agents: string[]; registry: Registry | null }) {
  return (
    <Section
      title="Tools"
      description="What each agent has registered. An agent can raise a tool's risk. Only you can lower it."
    >
      {registry ? (
        <div className="grid items-start gap-3 pt-1 md:grid-cols-[12rem_minmax(0,1fr)] md:gap-5">
          <Tabs label="Agents" className="md:flex-col md:items-stretch">
            {agents.map((agent) => (
              <TabLink
                key={agent}
                href={`/settings/tools?${new URLSearchParams({ agent })}`}
                current={agent === registry.agent}
              >
                <span className="truncate">{agent}</span>
              </TabLink>
            ))}
          </Tabs>
          <ToolList key={registry.agent} {...registry} />
        </div>
      ) : (
        <EmptyState
          icon={Bot}
          title="No agents yet"
          className={EMPTY}
          action={<ButtonLink href="/settings/agents">Go to agents</ButtonLink>}
        >
          Tools appear here once an agent has registered them.
        </EmptyState>
      )}
    </Section>
  );
}
