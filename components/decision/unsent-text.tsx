import type { Move } from "@/components/labels/verbs";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { AgentText } from "@/components/values/agent-text";
import { type Draft, textsOf } from "./unsent";
import type { Drafting } from "./use-unsent";

interface UnsentTextProps {
  drafting: Drafting;
  /** Those whose forms cannot be opened now. */
  moves: readonly Move[];
  comment?: string;
}

function writtenFor(move: Move, draft: Draft) {
  const { note, context } = textsOf(draft, move);
  return [
    { label: "Edited arguments", text: move === "edit" ? (draft.arguments ?? "") : "", mono: true },
    { label: "Answer", text: move === "answer" ? draft.answer : "" },
    { label: `Context, to ${move}`, text: context },
    { label: `Note, to ${move}`, text: note },
  ];
}

/** Keeps within reach what was typed into a form that is no longer offered. */
export function UnsentText({ drafting: { draft, discard }, moves, comment = "" }: UnsentTextProps) {
  const written = moves.flatMap((move) => writtenFor(move, draft)).filter(({ text }) => text);
  const all = comment ? [...written, { label: "Comment", text: comment, mono: false }] : written;
  if (all.length === 0) return null;
  return (
    <section aria-label="Your unsent text" className="mt-1 w-full rounded-lg border bg-surface px-3 py-2">
      <div className="flex min-h-7 items-center justify-between gap-3">
        <h2 className="font-medium">Your unsent text</h2>
        {written.length > 0 && (
          <Button variant="ghost" size="sm" className="-mr-1.5" onClick={() => discard(moves)}>
            Discard
          </Button>
        )}
      </div>
      <dl className="relative max-h-40 space-y-1.5 overflow-y-auto">
        {all.map(({ label, text, mono }) => (
          <div key={label}>
            <dt className="flex items-center gap-1 text-xs text-muted">
              {label}
              <CopyButton text={text} label={`Copy: ${label}`} />
            </dt>
            <dd>
              <AgentText text={text} mono={mono} />
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
