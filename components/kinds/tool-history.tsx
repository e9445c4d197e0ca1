import { Badge } from "@/components/ui/badge";
import { Facts } from "@/components/ui/facts";
import { AgentLine } from "@/components/values/agent-text";
import { plural } from "@/lib/base/text";
import type { CheckpointContent } from "@/lib/payloads/types";
import { List } from "./lists";
import { Topic, ValueFact } from "./parts";

type Calls = CheckpointContent["tool_call_history"];

export function PastCall({ call }: { call: Calls[number] }) {
  return (
    <>
      <p className="flex flex-wrap items-center gap-x-2 text-xs/5">
        {call.tool && <AgentLine mono text={call.tool} className="font-semibold" />}
        {call.error && <Badge tone="danger">Failed</Badge>}
        {call.id && <AgentLine mono text={call.id} className="ml-auto text-muted" />}
      </p>
      <Facts className="max-sm:grid-cols-1 max-sm:gap-y-0.5 sm:grid-cols-[5rem_minmax(0,1fr)]">
        <ValueFact label="Arguments" json={call.arguments} />
        <ValueFact label="Result" json={call.result} />
        <ValueFact label="Error" json={call.error} />
      </Facts>
    </>
  );
}

export function ToolHistory({ calls }: { calls: Calls }) {
  return (
    <Topic title="Tool history" of={[calls]} aside={plural(calls.length, "call")}>
      <List items={calls} look="rows" noun="earlier call" latest>
        {(call) => <PastCall call={call} />}
      </List>
    </Topic>
  );
}
