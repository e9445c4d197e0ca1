import { Callout } from "@/components/ui/callout";
import { Time } from "@/components/ui/time";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import type { Stop } from "@/lib/grants/types";

export function StopCallout({ stop: { by, at, note } }: { stop: Stop }) {
  return (
    <Callout tone="warning" title="This run is stopped">
      <p>
        <AgentLine text={by.name} /> stopped it <Time at={at} />. Its calls are refused until a person starts it again.
      </p>
      {note && <AgentText text={note} className="quoted block" />}
    </Callout>
  );
}
