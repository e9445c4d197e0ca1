import { useState } from "react";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Section } from "@/components/ui/section";
import { EXAMPLES } from "@/lib/policy/examples";

/** With `replaces`, the working copy holds something, so a choice is confirmed first. */
export function ExampleList({ replaces, onChoose }: { replaces?: boolean; onChoose: (source: string) => void }) {
  const [chosen, setChosen] = useState<string | null>(null);
  return (
    <Section
      title="Start from an example"
      description="It becomes your working copy, with its tests. Nothing changes until you apply it."
    >
      <ul className="grid gap-3 sm:grid-cols-3">
        {EXAMPLES.map((example) => (
          <li key={example.name} className="flex flex-col items-start gap-1 rounded-lg border p-3">
            <h3 className="font-medium">{example.title}</h3>
            <p className="mb-2 flex-1 text-muted">{example.summary}</p>
            <Button
              aria-label={`Use the example: ${example.title}`}
              onClick={() => (replaces ? setChosen : onChoose)(example.source)}
            >
              Use this
            </Button>
          </li>
        ))}
      </ul>
      {chosen && (
        <ConfirmDialog
          open
          danger
          onOpenChange={() => setChosen(null)}
          title="Replace your working copy with the example?"
          description="Its rules, queues and tests are replaced. The policy in force stays as it is until you apply."
          confirmLabel="Replace working copy"
          onConfirm={() => {
            onChoose(chosen);
            setChosen(null);
          }}
        />
      )}
    </Section>
  );
}
