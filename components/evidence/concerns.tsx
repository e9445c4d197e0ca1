import { Callout } from "@/components/ui/callout";
import { AgentLine } from "@/components/values/agent-text";
import { plural } from "@/lib/base/text";
import type { Concern } from "@/lib/reviews/types";
import { SourceLink } from "./sources";

const PLACES: Record<Concern["source"]["in"], string> = {
  guidance: "the guidance",
  call: "the call",
  messages: "the conversation",
  calls: "an earlier call",
  payload: "the payload",
};

/** With none it shows nothing, since a model's silence clears nothing. */
export function Concerns({ concerns = [] }: { concerns?: Concern[] }) {
  if (!concerns.length) return null;
  return (
    <Callout tone="warning" title={`The model raises ${plural(concerns.length, "concern")}, and may be wrong`}>
      <ul aria-label="Concerns" className="space-y-1.5">
        {concerns.map(({ text, source, excerpt }, index) => (
          <li key={index}>
            <AgentLine text={text} className="block" />
            <SourceLink source={source} excerpt={excerpt} className="min-h-6 text-xs text-muted">
              <AgentLine text={excerpt[1]} className="link quoted" /> in {PLACES[source.in]}
            </SourceLink>
          </li>
        ))}
      </ul>
    </Callout>
  );
}
