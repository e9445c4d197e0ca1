import type { Verb } from "@/components/labels/verbs";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { AgentText } from "@/components/values/agent-text";
import { textsOf, type Unsent } from "./unsent";
import type { Forms } from "./use-unsent";

interface UnsentTextProps {
  forms: Forms;
  /** Those whose forms cannot be opened now. */
  verbs: readonly Verb[];
  comment?: string;
}

function writtenFor(verb: Verb, unsent: Unsent) {
  const { note, context } = textsOf(unsent, verb);
  return [
    { label: "Edited arguments", text: verb === "edit" ? (unsent.arguments ?? "") : "", mono: true },
    { label: "Answer", text: verb === "answer" ? unsent.answer : "" },
    { label: `Context, to ${verb}`, text: context },
    { label: `Note, to ${verb}`, text: note },
  ];
}

/** Keeps within reach what was typed into a form that is no longer offered. */
export function UnsentText({ forms: { unsent, discard }, verbs, comment = "" }: UnsentTextProps) {
  const written = verbs.flatMap((verb) => writtenFor(verb, unsent)).filter(({ text }) => text);
  const all = comment ? [...written, { label: "Comment", text: comment, mono: false }] : written;
  if (all.length === 0) return null;
  return (
    <section aria-label="Your unsent text" className="mt-1 w-full rounded-lg border bg-surface px-3 py-2">
      <div className="flex min-h-7 items-center justify-between gap-3">
        <h2 className="font-medium">Your unsent text</h2>
        {written.length > 0 && (
          <Button variant="ghost" size="sm" className="-mr-1.5" onClick={() => discard(verbs)}>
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
