import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/section";
import { EXAMPLES } from "@/lib/policy/examples";

export type Example = (typeof EXAMPLES)[number];

export function ExampleList({ onChoose }: { onChoose: (example: Example) => void }) {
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
            <Button aria-label={`Use the example: ${example.title}`} onClick={() => onChoose(example)}>
              Use this
            </Button>
          </li>
        ))}
      </ul>
    </Section>
  );
}
