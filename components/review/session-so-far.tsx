import Link from "next/link";
import { sessionHref } from "@/components/labels/session-address";
import { Section } from "@/components/ui/section";
import { useSurroundings } from "@/components/workspace/use-surroundings";
import { plural } from "@/lib/base/text";
import type { ReviewHead } from "@/lib/reviews/types";
import { RelatedRow } from "./related-row";

/** What this run has asked before, from Holdshort's own records. The calls of its own turn are listed with the turn. */
export function SessionSoFar({ review: { id, agent, session_id } }: { review: ReviewHead }) {
  const { earlier, turn } = useSurroundings(id).data ?? {};
  const listed = earlier?.latest.filter((each) => !turn?.some((call) => call.id === each.id));
  if (!earlier || !listed?.length || session_id === null) return null;
  return (
    <Section
      title="Earlier in this run"
      aside={
        <Link href={sessionHref(agent, session_id)} prefetch={false} className="link">
          {plural(earlier.total, "review")} that you may see
        </Link>
      }
      className="space-y-1.5"
    >
      <ol aria-label="Earlier in this run" className="divide-y overflow-hidden rounded-lg border [&_a]:md:py-1">
        {listed.map((review) => (
          <RelatedRow key={review.id} review={review} />
        ))}
      </ol>
    </Section>
  );
}
