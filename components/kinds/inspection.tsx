import { useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Callout } from "@/components/ui/callout";
import { cn } from "@/components/ui/cn";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import { JsonValue } from "@/components/values/json-value";
import { ShowMore } from "@/components/values/show-more";
import { toPath } from "@/lib/base/json/pointer";
import { plural } from "@/lib/base/text";
import type { ShownInspection } from "@/lib/tools/types";

const FIRST_UNLISTED = 10;
const FIRST_DEFAULTS = 100;

interface InspectionProps {
  inspection: ShownInspection | undefined;
  className?: string;
}

const nameOf = (pointer: string) => toPath(pointer).join(" › ");

/** Why the arguments may not do what they seem to. It goes above them, since a row's own mark can be folded away. */
export function InspectionCallouts({ inspection, className }: InspectionProps) {
  const [limit, setLimit] = useState(FIRST_UNLISTED);
  const { unchecked, unlisted = [] } = inspection ?? {};
  if (!unchecked && !unlisted.length) return null;
  const one = unlisted.length === 1;
  return (
    <div className={cn("space-y-2", className)}>
      {unchecked && (
        <Callout tone="warning" title="Unchecked: the arguments could not be checked against the tool's schema">
          <AgentText text={unchecked} className="block" />
          <p>The tool may refuse them, or use defaults that are not shown here.</p>
        </Callout>
      )}
      {unlisted.length > 0 && (
        <Callout tone="warning" title={`The tool's schema does not list ${one ? "this argument" : "these arguments"}`}>
          <ul className="flex flex-wrap gap-x-4">
            {unlisted.slice(0, limit).map((pointer) => (
              <li key={pointer} className="min-w-0">
                <AgentLine mono text={nameOf(pointer)} className="font-semibold" />
              </li>
            ))}
          </ul>
          {unlisted.length > limit && (
            <ShowMore left={unlisted.length - limit} noun="argument" onClick={() => setLimit(limit * 10)} />
          )}
          <p>
            The tool may ignore {one ? "it" : "them"}, and run as if the call had left {one ? "it" : "them"} out.
          </p>
        </Callout>
      )}
    </div>
  );
}

/** The arguments that take effect without being in the call. */
export function Defaults({ inspection, className }: InspectionProps) {
  const [limit, setLimit] = useState(FIRST_DEFAULTS);
  const defaults = inspection?.defaults ?? [];
  if (!defaults.length) return null;
  return (
    <div className={cn("space-y-1", className)}>
      <p className="text-xs font-medium text-muted">The call leaves these out, so the tool's defaults apply</p>
      <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-4 gap-y-1">
        {defaults.slice(0, limit).map(({ pointer, value, count }) => (
          <div key={pointer} className="col-span-2 grid grid-cols-subgrid">
            <dt className="text-[0.78125rem]/5 text-muted sm:min-w-28">
              <AgentText mono text={nameOf(pointer)} />
            </dt>
            <dd className="flex min-w-0 flex-wrap items-start gap-x-2">
              <JsonValue json={value} />
              <Badge tone="info">default</Badge>
              {count > 1 && <span className="text-xs/5 text-muted">and in {plural(count - 1, "more item")}</span>}
            </dd>
          </div>
        ))}
      </dl>
      {defaults.length > limit && (
        <ShowMore left={defaults.length - limit} noun="default" onClick={() => setLimit(limit * 10)} />
      )}
    </div>
  );
}
