import Link from "next/link";
import { KindLabel, RiskLabel, StatusLabel, TimeLeft } from "@/components/labels/labels";
import { ReviewTitle } from "@/components/labels/review-title";
import { endingOf, progressOf } from "@/components/labels/words";
import { formatSpan } from "@/components/ui/clock";
import { cn } from "@/components/ui/cn";
import { Time } from "@/components/ui/time";
import { AgentLine } from "@/components/values/agent-text";
import type { ReviewHead } from "@/lib/reviews/types";

function Ending({ review }: { review: ReviewHead }) {
  const { decision } = review;
  const waited = decision?.by.type === "user" ? Date.parse(decision.at) - Date.parse(review.created_at) : 0;
  const chosen = review.options.find(({ id }) => id === decision?.option)?.label;
  const said = [chosen, decision?.answer, decision?.context, decision?.note, review.withdrawal_reason];
  return (
    <>
      <p>
        <AgentLine text={`${endingOf(review)}${waited >= 1000 ? ` after ${formatSpan(waited)}` : ""}.`} />{" "}
        <AgentLine text={progressOf(review)} className="text-muted" />
      </p>
      {[...new Set(said)].map(
        (text) => text && <AgentLine key={text} text={text} className="block border-l-2 pl-2.5 text-muted" />,
      )}
    </>
  );
}

export function SessionStep({ review, before }: { review: ReviewHead; before: ReviewHead | undefined }) {
  const pending = review.status === "pending";
  const sameTurn = review.group_id !== null && review.group_id === before?.group_id;
  return (
    <li className="group relative flex gap-3 pb-6 last:pb-0">
      <span className="absolute top-4.5 -bottom-0.5 left-[3.5px] w-px bg-line group-last:hidden" />
      <span
        className={cn("mt-1.5 size-2 shrink-0 rounded-full border", pending ? "border-ink" : "border-ink bg-ink")}
      />
      <div className="min-w-0 flex-1 space-y-1">
        <div className="flex items-start justify-between gap-3">
          <Link href={`/reviews/${review.id}`} prefetch={false} className="line-clamp-2 font-medium hover:underline">
            <span className="font-normal text-muted tabular-nums">#{review.number}</span>{" "}
            <ReviewTitle review={review} />
          </Link>
          <StatusLabel review={review} />
        </div>
        <p className="flex flex-wrap items-center gap-x-3 gap-y-0.5 text-xs text-muted">
          <KindLabel kind={review.kind} />
          <RiskLabel risk={review.risk} />
          <Time at={review.created_at} format="absolute" />
          {sameTurn && <span>Same model turn as #{before.number}</span>}
        </p>
        {pending ? (
          <p>
            Waiting in the <AgentLine text={review.queue} /> queue. <TimeLeft deadline={review.deadline} />.
          </p>
        ) : (
          <Ending review={review} />
        )}
      </div>
    </li>
  );
}
