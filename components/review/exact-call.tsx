import { useMemo } from "react";
import { notesOn } from "@/components/evidence/origins";
import { Defaults, InspectionCallouts } from "@/components/kinds/inspection";
import { Section } from "@/components/ui/section";
import { AgentText } from "@/components/values/agent-text";
import { Changes } from "@/components/values/changes";
import { JsonValue } from "@/components/values/json-value";
import { plural } from "@/lib/base/text";
import type { ReviewBody, ReviewHead, ToolCall } from "@/lib/reviews/types";
import { MaskNote, useReveal } from "./reveal";

export function ExactCall({ review, call, body }: { review: ReviewHead; call: ToolCall; body: ReviewBody }) {
  const reveal = useReveal(review.id, "arguments");
  const masked = review.masked_paths.filter((path) => path.startsWith("/tool_call/")).length;
  const { origins } = body.evidence;
  const notes = useMemo(() => notesOn(origins), [origins]);
  const edited = body.changes.length > 0;
  const defaults = body.inspection?.defaults.length ?? 0;
  return (
    <>
      <section aria-label="The exact call" className="overflow-hidden rounded-xl border border-control/40 shadow-xs">
        <div className="space-y-0.5 border-b bg-canvas px-3 py-2">
          <div className="flex flex-wrap items-baseline justify-between gap-x-3">
            <AgentText mono text={call.name} className="min-w-0 text-base font-semibold" />
            <h2 className="text-xs font-medium text-muted">The exact call{edited && ", as edited"}</h2>
          </div>
          {body.tool_description && (
            <p className="text-xs/5 text-muted">
              The agent describes this tool as: <AgentText text={body.tool_description} />
            </p>
          )}
          {body.inspection?.read_only_hint && (
            <p className="text-xs/5 text-muted">The tool says that it is read-only. Holdshort cannot check that.</p>
          )}
          {defaults > 0 && (
            <p className="text-xs/5 font-medium text-info">
              It runs with {plural(defaults, "default")}, shown under the arguments.
            </p>
          )}
        </div>
        <InspectionCallouts inspection={body.inspection} className="px-3 pt-3" />
        <JsonValue
          json={reveal.json ?? call.arguments}
          schema={body.input_schema}
          unlisted={body.inspection?.unlisted}
          notes={notes}
          className="px-3 py-2"
        />
        <Defaults inspection={body.inspection} className="border-t px-3 py-3" />
        {origins.length > 0 && (
          <p className="border-t px-3 py-1.5 text-xs text-muted">
            The marks are a text match on what the agent sent. A match can still be wrong.
          </p>
        )}
        {masked > 0 && <MaskNote count={masked} reveal={reveal} className="border-t bg-canvas px-3 py-2" />}
      </section>
      {edited && (
        <Section title="Changed from the agent's proposal">
          <Changes changes={body.changes} />
        </Section>
      )}
    </>
  );
}
