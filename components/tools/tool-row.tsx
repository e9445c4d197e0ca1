import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { ActionDialog } from "@/components/forms/action-dialog";
import { Choices } from "@/components/forms/choices";
import { RiskLabel } from "@/components/labels/labels";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import { JsonValue } from "@/components/values/json-value";
import type { Registry } from "@/lib/tools/types";
import { setToolRiskAction } from "@/web/actions/tools";

const RISKS = [
  { value: "low", label: "Low", detail: "A rule may allow it. It comes last in the queue." },
  { value: "medium", label: "Medium", detail: "A rule may allow it." },
  { value: "high", label: "High", detail: "No rule can allow it, and a decision needs confirming." },
  { value: "critical", label: "Critical", detail: "As high, and it comes first in the queue." },
];

export function ToolRow({ agent, tool }: { agent: string; tool: NonNullable<Registry["tools"]>[number] }) {
  const [showsSchema, setShowsSchema] = useState(false);
  const [setting, setSetting] = useState(false);
  const { name, version, description, input_schema, risk, declared_risk } = tool;
  return (
    <li className="min-w-0 space-y-1 px-3 py-2.5">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <span className="mr-auto min-w-0">
          <AgentLine mono text={name} className="font-semibold" />
          {version && <AgentLine text={`version ${version}`} className="ml-2 text-xs text-muted" />}
        </span>
        {tool.read_only_hint && <span className="text-xs text-muted">Says it is read-only</span>}
        {declared_risk && declared_risk !== risk && (
          <span className="text-xs text-muted">The agent says {declared_risk}</span>
        )}
        {risk ? <RiskLabel risk={risk} /> : <span className="text-xs text-muted">No risk set</span>}
        <Button size="sm" onClick={() => setSetting(true)}>
          Set risk<span className="sr-only"> of {name}</span>
        </Button>
      </div>
      {description && <AgentText text={description} className="block text-muted" />}
      {tool.unreadable && (
        <AgentText
          text={`${tool.unreadable} Its calls go to a person, marked as unchecked.`}
          className="block text-warning"
        />
      )}
      {input_schema && (
        <Button
          variant="ghost"
          size="sm"
          className="-ml-2"
          aria-expanded={showsSchema}
          onClick={() => setShowsSchema(!showsSchema)}
        >
          <ChevronRight aria-hidden className={cn(showsSchema && "rotate-90")} />
          Schema<span className="sr-only"> of {name}</span>
        </Button>
      )}
      {input_schema && showsSchema && (
        <JsonValue json={input_schema} className="rounded-lg border bg-canvas px-3 py-2" />
      )}
      {setting && (
        <ActionDialog
          title={`Set the risk of ${name}`}
          description="It applies to new calls, and holds until the agent declares a higher risk than before. A call or a rule can still raise it."
          confirmLabel="Set risk"
          submit={(value) => setToolRiskAction(agent, name, value("risk"))}
          onClose={() => setSetting(false)}
        >
          <Choices legend="Risk" name="risk" initial={risk ?? "medium"} choices={RISKS} />
        </ActionDialog>
      )}
    </li>
  );
}
