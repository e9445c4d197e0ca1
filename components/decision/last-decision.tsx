import { CircleCheck } from "lucide-react";
import { KeyHint } from "@/components/keyboard/key-hint";
import { Button } from "@/components/ui/button";
import { useWorkspace } from "@/components/workspace/workspace";

/** What became of the review that the page has just left, and the way back to it. */
export function LastDecision({ shownId }: { shownId: string }) {
  const { decided, stepped, goBack } = useWorkspace();
  if (!decided || !stepped || decided.review.id === shownId) return null;
  return (
    <p className="flex items-center gap-1.5 text-muted has-[+:not(:empty)]:w-full">
      <CircleCheck aria-hidden className="size-4 shrink-0 text-success" />
      {decided.result}
      <Button
        variant="ghost"
        size="sm"
        aria-keyshortcuts="b"
        aria-label={`Back to #${decided.review.number}`}
        onClick={goBack}
      >
        Back
        <KeyHint of="b" />
      </Button>
    </p>
  );
}
