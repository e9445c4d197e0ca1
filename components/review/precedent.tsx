import { ChevronRight, History } from "lucide-react";
import { useState } from "react";
import { useCommands } from "@/components/keyboard/commands";
import { endingOf } from "@/components/labels/words";
import { cn } from "@/components/ui/cn";
import { Skeleton } from "@/components/ui/skeleton";
import { Time } from "@/components/ui/time";
import { AgentLine } from "@/components/values/agent-text";
import { useSurroundings } from "@/components/workspace/use-surroundings";
import { RelatedRow } from "./related-row";
import { tallyOf } from "./tally";

const LINE = "flex items-start gap-1.5 px-1 py-0.5 text-left text-muted [&>svg]:mt-0.5 [&>svg]:size-4 [&>svg]:shrink-0";

/** It always takes a line, so that nothing below it moves when it arrives. */
export function Precedent({ id }: { id: string }) {
  const { data, isError } = useSurroundings(id);
  const [open, setOpen] = useState(false);
  const earlier = data?.precedent ?? [];
  const toggle = () => setOpen(!open);
  useCommands([{ label: "Show or hide the precedent", key: "p", disabled: !earlier.length, run: toggle }]);

  if (!data && !isError) return <Skeleton className="h-6 w-1/2" />;
  if (!earlier.length) {
    return (
      <p className={LINE}>
        <History aria-hidden />
        {data ? "No precedent for this agent and tool in your queues." : "The precedent did not load."}
      </p>
    );
  }
  const { decided, ended } = tallyOf(earlier);
  return (
    <section aria-label="Precedent" className="space-y-2">
      <button type="button" aria-expanded={open} className={cn(LINE, "rounded-md hover:text-ink")} onClick={toggle}>
        <ChevronRight aria-hidden className={cn(open && "rotate-90")} />
        <span>
          {earlier.length === 1 ? "The last call" : `The last ${earlier.length} calls`} of this tool:{" "}
          <span className="font-medium text-ink">{decided}</span>.
          {ended && (
            <>
              {" "}
              Outcomes: <span className="font-medium text-ink">{ended}</span>.
            </>
          )}
        </span>
      </button>
      {open && (
        <>
          <ul className="divide-y overflow-hidden rounded-lg border">
            {earlier.map((review) => (
              <RelatedRow key={review.id} review={review}>
                <AgentLine text={endingOf(review)} /> {review.decision && <Time at={review.decision.at} />}
                {review.decision?.note && <AgentLine text={review.decision.note} className="quoted ml-1.5" />}
              </RelatedRow>
            ))}
          </ul>
          <p className="px-1 text-xs text-muted">Calls by the same agent that a person decided, newest first.</p>
        </>
      )}
    </section>
  );
}
