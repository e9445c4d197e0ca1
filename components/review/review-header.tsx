import { ArrowLeft } from "lucide-react";
import Link from "next/link";
import { KindLabel, RiskLabel, StatusLabel, TimeLeft } from "@/components/labels/labels";
import { ReviewTitle } from "@/components/labels/review-title";
import { sessionHref } from "@/components/labels/session-address";
import { timeoutOf } from "@/components/labels/words";
import { ButtonLink } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Time } from "@/components/ui/time";
import { AgentLine } from "@/components/values/agent-text";
import { useWorkspace } from "@/components/workspace/workspace";
import type { ReviewHead, ReviewState } from "@/lib/reviews/types";
import { Teamwork } from "./teamwork";
import { Viewers } from "./viewers";

export function ReviewToolbar({ state }: { state: ReviewState }) {
  const { review } = state;
  const { search } = useWorkspace();
  return (
    <div className="@container relative z-10 flex h-12 shrink-0 items-center gap-2.5 border-b pr-4 pl-1 lg:pl-4">
      <ButtonLink
        href={`/${search}`}
        variant="ghost"
        size="icon"
        aria-label="Back to the queue"
        className="-mr-2 lg:hidden"
      >
        <ArrowLeft aria-hidden />
      </ButtonLink>
      <span className="font-medium tabular-nums">#{review.number}</span>
      <span className="flex shrink-0 text-muted">
        <KindLabel kind={review.kind} nameClassName="@max-md:sr-only" />
      </span>
      <CopyButton text={review.url} label="Copy the link to this review" className="max-sm:hidden" />
      <span className="ml-auto flex min-w-0 items-center gap-2">
        <Viewers id={review.id} />
        <RiskLabel risk={review.risk} />
        <StatusLabel review={review} />
      </span>
      <Teamwork state={state} />
    </div>
  );
}

/** With `hidesTitle`, the call or the handoff below says the same, so only a screen reader gets the title. */
export function ReviewHeader({ review, hidesTitle }: { review: ReviewHead; hidesTitle: boolean }) {
  const { user } = useWorkspace();
  const { assignee, session_id } = review;
  const pending = review.status === "pending";
  return (
    <header className="mb-3">
      <h1 className={hidesTitle ? "sr-only" : "mb-1.5 line-clamp-2 text-base font-semibold tracking-tight md:text-lg"}>
        <ReviewTitle review={review} />
      </h1>
      <div className="text-muted *:mr-1 *:inline">
        <p>
          <AgentLine text={review.agent} className="font-medium text-ink" /> paused{" "}
          {session_id && (
            <>
              <Link href={sessionHref(review.agent, session_id)} prefetch={false} className="link">
                its session
              </Link>{" "}
            </>
          )}
          <Time at={review.created_at} />
          {review.requested_by && (
            <>
              , acting for <AgentLine text={review.requested_by} />
            </>
          )}
          {review.priority !== review.risk && `, with ${review.priority} priority`}.{" "}
          {pending &&
            (review.agent_last_seen_at ? (
              <>
                It last asked <Time at={review.agent_last_seen_at} />.
              </>
            ) : (
              "It has not asked for the decision yet."
            ))}
        </p>
        {pending && review.policy.rule && (
          <p>
            Caught by the rule <AgentLine text={review.policy.rule} className="font-medium text-ink" />, and waiting in
            the <AgentLine text={review.queue} /> queue.
          </p>
        )}
        {pending && (
          <p>
            <TimeLeft deadline={review.deadline} className="font-medium text-ink" />. On{" "}
            <Time at={review.deadline} format="minute" /> <AgentLine text={timeoutOf(review)} />.
          </p>
        )}
        {pending && assignee && (
          <p>
            Assigned to{" "}
            <AgentLine text={assignee.id === user.id ? "you" : assignee.name} className="font-medium text-ink" />. That
            lapses <Time at={assignee.until} />.
          </p>
        )}
      </div>
    </header>
  );
}
