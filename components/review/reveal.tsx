import { Eye, EyeOff } from "lucide-react";
import { useState, useTransition } from "react";
import { callAction } from "@/components/browser/requests";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { Section } from "@/components/ui/section";
import { JsonValue } from "@/components/values/json-value";
import { useRefresh } from "@/components/workspace/use-review";
import { useWorkspace } from "@/components/workspace/workspace";
import { can } from "@/lib/base/permissions";
import { plural } from "@/lib/base/text";
import type { JsonText, ReviewHead } from "@/lib/reviews/types";
import { revealAction } from "@/web/actions/reviews";

/** Revealed text lives in this hook's state alone: never in the query cache, unsent text or storage. */
export function useReveal(id: string, part: "arguments" | "payload") {
  const [json, setJson] = useState<JsonText | null>(null);
  const [error, setError] = useState<string | null>(null);
  const [pending, start] = useTransition();
  const refresh = useRefresh(id);
  const toggle = () => {
    if (json !== null) return setJson(null);
    if (pending) return;
    start(async () => {
      const result = await callAction(() => revealAction(id, part));
      setError(result.ok ? null : result.message);
      if (result.ok) setJson(result.value);
      void refresh();
    });
  };
  return { json, error, toggle };
}

interface MaskNoteProps {
  count: number;
  reveal: ReturnType<typeof useReveal>;
  className?: string;
}

export function MaskNote({ count, reveal, className }: MaskNoteProps) {
  const mayReveal = can(useWorkspace().user, "review.decide");
  const shown = reveal.json !== null;
  return (
    <div className={cn("flex items-center justify-between gap-3 text-xs text-muted", className)}>
      {reveal.error ? (
        <p role="alert" className="text-danger">
          {reveal.error}
        </p>
      ) : (
        <p>
          {shown
            ? "Secrets are showing, and the audit history says that you saw them."
            : `${plural(count, "value")} masked. The agent gets the real ${count === 1 ? "one" : "ones"}.`}
          {mayReveal && !shown && " Revealing is audited."}
        </p>
      )}
      {mayReveal && (
        <Button size="sm" onClick={reveal.toggle}>
          {shown ? <EyeOff aria-hidden /> : <Eye aria-hidden />}
          {shown ? "Hide" : "Reveal"}
        </Button>
      )}
    </div>
  );
}

/** For secrets outside the call's arguments. */
export function MaskedPayload({ review }: { review: ReviewHead }) {
  const reveal = useReveal(review.id, "payload");
  const count = review.masked_paths.filter(
    (path) => !/^\/(tool_call|payload\/pending_action\/arguments)\//.test(path),
  ).length;
  if (!count) return null;
  return (
    <Section title="Secrets in the payload">
      <MaskNote count={count} reveal={reveal} />
      {reveal.json !== null && <JsonValue json={reveal.json} className="rounded-lg border px-4 py-3" />}
    </Section>
  );
}
