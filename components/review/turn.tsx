import { Section } from "@/components/ui/section";
import { useSurroundings } from "@/components/workspace/use-surroundings";
import { RelatedRow } from "./related-row";

/** The calls that the model asked for at once. Each is decided by itself. */
export function Turn({ id }: { id: string }) {
  const turn = useSurroundings(id).data?.turn ?? [];
  if (turn.length < 2) return null;
  const pending = turn.filter(({ status }) => status === "pending").length;
  return (
    <Section title="Calls of this model turn" aside={`${pending} of ${turn.length} pending`}>
      <ol aria-label="Calls of this model turn" className="max-h-64 divide-y overflow-y-auto rounded-lg border">
        {turn.map((review) => (
          <RelatedRow key={review.id} review={review} current={review.id === id} />
        ))}
      </ol>
    </Section>
  );
}
