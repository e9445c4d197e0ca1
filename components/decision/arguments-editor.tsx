import { useMemo } from "react";
import { Editor } from "@/components/editor/editor";
import { startingText } from "@/components/editor/source";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Skeleton } from "@/components/ui/skeleton";
import { AgentLine } from "@/components/values/agent-text";
import { MASK } from "@/lib/masking/types";
import type { Issue, ReviewBody } from "@/lib/reviews/types";
import { secretCheckFor } from "./may-hold-secret";
import type { Forms } from "./use-unsent";

interface ArgumentsEditorProps extends Pick<Forms, "unsent" | "update"> {
  reviewId: string;
  body: ReviewBody;
  locked: boolean;
  errors: Issue[];
}

const masksIn = (text: string) => text.split(MASK).length - 1;

/** Edits the arguments as text, which goes to the server as it is, so no digit is lost. */
export function ArgumentsEditor({ reviewId, body, unsent, update, locked, errors }: ArgumentsEditorProps) {
  const json = body.tool_call?.arguments ?? "{}";
  const original = useMemo(() => startingText(json), [json]);
  const masks = useMemo(() => masksIn(original), [original]);
  const mayHoldSecret = useMemo(() => secretCheckFor(body.input_schema), [body.input_schema]);
  // The unsent edit is the whole call, so it still has the old values of whatever a colleague has changed since.
  const outdated = unsent.arguments !== null && unsent.basedOn !== body.version && body.changes.length > 0;

  function change(text: string | null) {
    const secret = text !== null && ((masks > 0 && masksIn(text) < masks) || mayHoldSecret(text));
    update({ arguments: text, secret, basedOn: unsent.arguments === null ? body.version : unsent.basedOn });
  }

  return (
    // The editor takes the room of the call above it, unless the call has changed and must be read again.
    <div data-editor data-roomy={unsent.version === body.version || undefined} className="space-y-1">
      <AgentLine mono text={body.tool_call?.name ?? ""} className="block text-base font-semibold" />
      {outdated && (
        <Callout
          tone="warning"
          title="Your edit began from an earlier version of this call"
          action={
            <Button size="sm" onClick={() => change(null)}>
              Start from the present call
            </Button>
          }
        >
          Sending it would undo what has been edited since.
        </Callout>
      )}
      {unsent.apart ? (
        <Skeleton className="h-40" />
      ) : (
        <Editor
          reviewId={reviewId}
          schema={body.input_schema}
          original={original}
          edited={unsent.arguments}
          locked={locked}
          refused={errors}
          onChange={change}
        />
      )}
    </div>
  );
}
