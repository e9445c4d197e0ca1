import { Defaults, InspectionCallouts } from "@/components/kinds/inspection";
import { type Verb, wordingOf } from "@/components/labels/verbs";
import { Callout } from "@/components/ui/callout";
import { Fact, Facts } from "@/components/ui/facts";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import { Changes } from "@/components/values/changes";
import { JsonValue } from "@/components/values/json-value";
import type { EditPreview, ReviewBody, ReviewState } from "@/lib/reviews/types";
import { textsOf, type Unsent } from "./unsent";

interface ConfirmationProps {
  verb: Verb;
  state: ReviewState;
  body: ReviewBody;
  unsent: Unsent;
  preview?: EditPreview;
  withPasskey: boolean;
}

/** Says once more what is about to happen, from the very values that will be sent. */
export function Confirmation({ verb, state, body, unsent, preview, withPasskey }: ConfirmationProps) {
  const { review } = state;
  const { risk } = preview ?? review;
  const { inspection } = preview ?? body;
  const risky = risk === "high" || risk === "critical";
  const call = verb === "approve" || verb === "edit" ? body.tool_call : null;
  const answering = verb === "answer";
  const { note, context } = textsOf(unsent, verb);
  const said = [
    ["Choice", answering && review.options.find((option) => option.id === unsent.option)?.label],
    ["Answer", answering && unsent.answer],
    ["New context", context],
    ["Note", note],
  ] as const;
  return (
    <>
      <Callout
        tone={risk === "critical" ? "danger" : "warning"}
        title={
          risky
            ? `This review is ${risk} risk`
            : `This review asks for ${withPasskey ? "your passkey" : "confirmation"}`
        }
      >
        <AgentLine
          text={`${wordingOf(verb, state, unsent.toAgent, preview).consequence} ${verb === "lift" ? "This" : "Once the agent resumes, it"} cannot be taken back.`}
        />
      </Callout>
      {call && (
        <div className="space-y-2 rounded-lg border bg-surface px-3 py-2.5">
          <AgentText mono text={call.name} className="block font-semibold" />
          <InspectionCallouts inspection={inspection} />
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
