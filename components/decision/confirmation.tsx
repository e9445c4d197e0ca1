import { Defaults, InspectionNotices } from "@/components/kinds/inspection";
import { type Move, wordingOf } from "@/components/labels/verbs";
import { Notice } from "@/components/ui/callout";
import { Fact, Facts } from "@/components/ui/facts";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import { Changes } from "@/components/values/changes";
import { JsonValue } from "@/components/values/json-value";
import type { EditPreview, ReviewBody, ReviewState } from "@/lib/reviews/types";
import { type Draft, textsOf } from "./unsent";

interface ConfirmationProps {
  move: Move;
  state: ReviewState;
  body: ReviewBody;
  draft: Draft;
  preview?: EditPreview;
}

/** Says once more what is about to happen, from the very values that will be sent. */
export function Confirmation({ move, state, body, draft, preview }: ConfirmationProps) {
  const { review } = state;
  const { risk } = preview ?? review;
  const { inspection } = preview ?? body;
  const risky = risk === "high" || risk === "critical";
  const call = move === "approve" || move === "edit" ? body.tool_call : null;
  const answering = move === "answer";
  const { note, context } = textsOf(draft, move);
  const said = [
    ["Choice", answering && review.options.find((option) => option.id === draft.option)?.label],
    ["Answer", answering && draft.answer],
    ["New context", context],
    ["Note", note],
  ] as const;
  return (
    <>
      <Notice
        tone={risk === "critical" ? "danger" : "warning"}
        title={risky ? `This review is ${risk} risk` : "This review asks for confirmation"}
      >
        <AgentLine
          text={`${wordingOf(move, state, draft.toAgent, preview).consequence} ${move === "lift" ? "This" : "Once the agent resumes, it"} cannot be taken back.`}
        />
      </Notice>
      {call && (
        <div className="space-y-2 rounded-lg border bg-surface px-3 py-2.5">
          <AgentText mono text={call.name} className="block font-semibold" />
          <InspectionNotices inspection={inspection} />
          {preview ? <Changes changes={preview.changes} /> : <JsonValue json={call.arguments} />}
          <Defaults inspection={inspection} />
        </div>
      )}
      <Facts className="empty:hidden">
        {said.map(([label, text]) => (
          <Fact key={label} label={label}>
            {text && <AgentText text={text} />}
          </Fact>
        ))}
      </Facts>
    </>
  );
}
