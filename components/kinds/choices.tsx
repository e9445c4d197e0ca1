import { Check, ChevronRight } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { MarkedText } from "@/components/values/marked-text";
import type { ReviewHead } from "@/lib/reviews/types";

const ROW = "flex w-full items-start gap-3 rounded-lg border px-3 py-2 text-left max-md:py-3";

/** A review's alternatives. Picking one only starts an answer: the decision bar commits it. */
export function Choices({ review, onPick }: { review: ReviewHead; onPick?: (id: string) => void }) {
  if (review.options.length === 0) return null;
  return (
    <ul aria-label="Choices" className="space-y-1.5">
      {review.options.map(({ id, label }) => {
        const chosen = review.decision?.option === id;
        const text = (
          <span dir="auto" className="min-w-0 flex-1 wrap-anywhere whitespace-pre-wrap">
            <MarkedText text={label} exact={false} />
          </span>
        );
        return (
          <li key={id}>
            {onPick ? (
              <button
                type="button"
                onClick={() => onPick(id)}
                className={`${ROW} border-control/45 font-medium shadow-xs hover:bg-subtle`}
              >
                {text}
                <ChevronRight aria-hidden className="mt-0.5 size-4 shrink-0 text-muted" />
              </button>
            ) : (
              <div className={chosen ? `${ROW} border-success/50 font-medium` : `${ROW} text-muted`}>
                {text}
                {chosen && (
                  <Badge tone="success">
                    <Check aria-hidden />
                    Chosen
                  </Badge>
                )}
              </div>
            )}
          </li>
        );
      })}
    </ul>
  );
}
