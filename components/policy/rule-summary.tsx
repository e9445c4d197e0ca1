import { Badge } from "@/components/ui/badge";
import { AgentLine } from "@/components/values/agent-text";
import { MarkedText } from "@/components/values/marked-text";
import type { RuleFields } from "./outline";
import { describeEffect, describeTests, EFFECT_WORDS, ruleName } from "./words";

/** What a rule catches and what it does. It holds no control, so it can sit in a button. */
export function RuleSummary({ rule }: { rule: RuleFields }) {
  const effect = EFFECT_WORDS[rule.effect];
  return (
    <span className="block min-w-0 flex-1 space-y-0.5">
      <span className="flex flex-wrap items-center gap-x-2 gap-y-0.5">
        <AgentLine text={ruleName(rule)} className="font-medium" />
        <Badge tone={effect?.tone ?? "warning"}>{effect?.label ?? "No effect"}</Badge>
      </span>
      <span className="block wrap-anywhere">
        <MarkedText text={describeTests(rule)} exact={false} />{" "}
        {rule.when.condition && (
          <code className="rounded-sm bg-subtle box-decoration-clone px-1 py-0.5 text-xs">
            <MarkedText text={rule.when.condition} exact />
          </code>
        )}
      </span>
      <AgentLine text={describeEffect(rule)} className="block text-muted" />
    </span>
  );
}
