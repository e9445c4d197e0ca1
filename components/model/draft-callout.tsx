import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { readJson } from "@/components/browser/requests";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import type { RefusedReply } from "@/lib/model/types";
import type { ReviewState } from "@/lib/reviews/types";
import { CallErrors } from "./call-errors";

function RefusedReplies({ id }: { id: string }) {
  const [open, setOpen] = useState(false);
  const { data: replies } = useQuery({
    queryKey: ["review", id, "draft"],
    queryFn: () => readJson<RefusedReply[]>(`reviews/${encodeURIComponent(id)}/draft`),
  });
  if (!replies?.length) return null;
  return (
    <>
      <Button size="sm" aria-expanded={open} onClick={() => setOpen(!open)}>
        {open ? "Hide" : "Show"} what the model wrote
      </Button>
      {open &&
        replies.map(({ id, attempt, reply, errors }) => (
          <div key={id} className="space-y-1 pt-1">
            <p className="font-medium">Attempt {attempt}</p>
            <CallErrors errors={errors} />
            {reply && (
              <AgentText mono text={reply} className="block rounded-md border bg-surface px-3 py-2 text-xs/5" />
            )}
          </div>
        ))}
    </>
  );
}

/** Who wrote the payload of a review that was posted as raw context. */
export function DraftCallout({ state: { review, timeline } }: { state: ReviewState }) {
  const { draft } = review;
  if (!draft || draft.status === "skipped") return null;
  if (draft.status === "pending") {
    return (
      <Callout title={<AgentLine text={`${draft.model} is drafting this handoff`} />}>
        Until it is done, you see what code built from the agent's raw context. You can decide on that.
      </Callout>
    );
  }
  if (draft.status === "failed") {
    return (
      <Callout title={<AgentLine text={`${draft.model} could not draft this handoff`} />}>
        <p>You see what code built from the agent's raw context, with none of the model's words.</p>
        <RefusedReplies id={review.id} />
      </Callout>
    );
  }
  const trimmed = timeline.some((row) => row.action === "review.drafted" && row.data.trimmed);
  return (
    <Callout tone="info" title={<AgentLine text={`Drafted by ${draft.model}`} />}>
      The prose and the judgements are the model's, and may be wrong. Code copied the facts from the agent's raw
      context.{trimmed && " That context was trimmed to fit, so the model did not read all of it."}
    </Callout>
  );
}
