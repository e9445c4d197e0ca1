import { Callout } from "@/components/ui/callout";
import { AgentLine } from "@/components/values/agent-text";
import type { DryRun } from "@/lib/policy/types";
import { RuleSummary } from "./rule-summary";
import type { Suggested } from "./suggestion";

export function SuggestedRule({
  suggested: { rule, index, behind },
  result,
}: {
  suggested: Suggested;
  result: DryRun;
}) {
  const isIdle = result.tried > 0 && result.rules[index]?.caught === 0;
  const earlier = new Intl.ListFormat("en").format(behind.map((name) => `“${name}”`));
  return (
    <Callout tone={isIdle ? "warning" : "info"} title={`The link that you opened suggests rule ${index + 1}`}>
      <RuleSummary rule={rule} />
      {behind.length > 0 && (
        <p>
          <AgentLine text={`It comes after ${earlier}, so that it overrides no stricter rule.`} /> A call that an
          earlier rule catches is treated as before.
        </p>
      )}
      {isIdle && <p className="font-medium">It would have had no effect on any of the reviews that were tried.</p>}
    </Callout>
  );
}
