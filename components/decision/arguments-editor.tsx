import { useMemo } from "react";
import { Editor } from "@/components/editor/editor";
import { startingText } from "@/components/editor/source";
import { Skeleton } from "@/components/ui/skeleton";
import { AgentLine } from "@/components/values/agent-text";
import type { Issue, ReviewBody } from "@/lib/reviews/types";
import { MASK } from "@/lib/secrets/types";
import type { Drafting } from "./use-draft";

interface ArgumentsEditorProps extends Pick<Drafting, "draft" | "update"> {
  reviewId: string;
  body: ReviewBody;
  locked: boolean;
  errors: Issue[];
}

const masksIn = (text: string) => text.split(MASK).length - 1;

/** Edits the arguments as text, which goes to the server as it is, so no digit is lost. */
export function ArgumentsEditor({ reviewId, body, draft, update, locked, errors }: ArgumentsEditorProps) {
  const json = body.tool_call?.arguments ?? "{}";
  const original = useMemo(() => startingText(json), [json]);
  const masks = useMemo(() => masksIn(original), [original]);
  return (
    // The editor takes the room of the call above it, unless the call has changed and must be read again.
    <div data-editor data-roomy={draft.version === body.version || undefined} className="space-y-1">
      <AgentLine mono text={body.tool_call?.name ?? ""} className="block text-base font-semibold" />
      {draft.apart ? (
        <Skeleton className="h-40" />
      ) : (
        <Editor
          reviewId={reviewId}
          schema={body.input_schema}
          original={original}
          edited={draft.arguments}
          locked={locked}
          refused={errors}
          onChange={(text) => update({ arguments: text, secret: text !== null && masks > 0 && masksIn(text) < masks })}
        />
      )}
      {draft.secret && (
        <p className="pt-1 text-xs text-muted">
          A masked value was replaced, so this draft lasts only until the tab closes.
        </p>
      )}
    </div>
  );
}
