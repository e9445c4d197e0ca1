import { Fact, Facts } from "@/components/ui/facts";
import { Time } from "@/components/ui/time";
import { AgentText } from "@/components/values/agent-text";
import { JsonValue } from "@/components/values/json-value";
import { SafeLink } from "@/components/values/safe-link";
import { TextFact } from "@/components/values/text-fact";
import { toPath } from "@/lib/base/json/pointer";
import type { ReviewContent } from "@/lib/payloads/types";
import { List } from "./lists";
import { anyFilled, Fold, Topic, Value } from "./parts";

export type Label = [label: string, text: string | null];

interface ExtrasProps {
  content: ReviewContent;
  /** Those of its kind. */
  ownLabels: Label[];
  trace: string | null;
}

/** The posted fields that neither the kind's view nor the page around it has a place for. */
function labelsOf(content: ReviewContent, ownLabels: Label[]): Label[] {
  return [
    ["Calls itself", content.agent_id],
    ["Checkpoint", content.checkpoint_id],
    ...ownLabels,
    ["Authority", content.approval_authority],
    ["Dedupe key", content.dedupe_key],
    ["Options", content.decision_options.map(({ id }) => id).join(", ") || null],
  ];
}

/** Whatever else was posted, so that a view hides nothing. */
export function Extras({ content, ownLabels, trace }: ExtrasProps) {
  const labels = labelsOf(content, ownLabels).filter(([, text]) => text);
  return (
    <>
      <Topic title="Also posted" of={[content.other]} aside="Fields that are unknown or could not be read">
        <List items={content.other} look="rows" noun="field">
          {({ pointer, value }) => (
            <>
              <AgentText mono text={toPath(pointer).join(" › ")} className="block text-xs/5 text-muted" />
              <JsonValue json={value} />
            </>
          )}
        </List>
      </Topic>
      {trace && (
        <p>
          <span className="text-muted">Trace:</span> <SafeLink href={trace} />
        </p>
      )}
      <div className="space-y-1 empty:hidden">
        {anyFilled(labels, content.timestamp) && (
          <Fold label="Labels and ids">
            <Facts>
              {labels.map(([label, text]) => (
                <TextFact key={label} label={label} text={text} mono />
              ))}
              <Fact label="Written">{content.timestamp && <Time at={content.timestamp} format="absolute" />}</Fact>
            </Facts>
          </Fold>
        )}
        {content.raw && (
          <Fold label="The raw context">
            <Value json={content.raw} />
          </Fold>
        )}
      </div>
    </>
  );
}
