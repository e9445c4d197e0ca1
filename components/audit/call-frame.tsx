import type { ReactNode } from "react";
import { AgentLine } from "@/components/values/agent-text";

/** A tool's name over its arguments. */
export function CallFrame({ tool, children }: { tool: string; children: ReactNode }) {
  return (
    <figure aria-label="The call" className="space-y-1.5">
      <AgentLine mono text={tool} className="block font-semibold" />
      {children}
    </figure>
  );
}

export function NotKept() {
  return <p className="text-muted">Its arguments are no longer kept.</p>;
}
