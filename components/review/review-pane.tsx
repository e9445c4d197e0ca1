"use client";

import { CircleAlert } from "lucide-react";
import dynamic from "next/dynamic";
import { DecisionBar } from "@/components/decision/decision-bar";
import { UnsentText } from "@/components/decision/unsent-text";
import { type Forms, useUnsent } from "@/components/decision/use-unsent";
import { currentWait, useLoadingReview } from "@/components/keyboard/commands";
import { holdForm } from "@/components/keyboard/listen";
import { wordsOf } from "@/components/labels/kind-words";
import { VERB_KEYS, VERBS } from "@/components/labels/verbs";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { DeadEnd } from "@/components/ui/dead-end";
import { EmptyState } from "@/components/ui/empty-state";
import { Skeleton } from "@/components/ui/skeleton";
import { useReview } from "@/components/workspace/use-review";
import { useWorkspace } from "@/components/workspace/workspace";
import { isRefusal } from "@/lib/base/errors";
import { can } from "@/lib/base/permissions";
import type { ReviewBody, ReviewState } from "@/lib/reviews/types";
import { Callouts, PurgedCallout, RestoredCallout } from "./callouts";
import { CommentBox, unsentComment } from "./comment-box";
import { Identifiers } from "./identifiers";
import { MovedAway } from "./moved-away";
import { ReviewHeader, ReviewToolbar } from "./review-header";
import { FirstScreen, RestOfPayload, TWO_COLUMNS } from "./review-sections";
import { Routing } from "./routing";
import { Timeline } from "./timeline";

const CollectGuide = dynamic(() => import("./collect-guide").then((module) => module.CollectGuide), {
  loading: () => null,
});

const COLUMN = "@container/review mx-auto w-full max-w-7xl space-y-4 px-4 pt-3 pb-7 md:px-6";

export function ReviewPane({ id }: { id: string }) {
  const { state, body, movedTo } = useReview(id);
  const { user } = useWorkspace();
  const forms = useUnsent(user.id, id);
  const unseen = isRefusal(state.error) && state.error.code === "not_found";
  useLoadingReview(!state.data && state.errorUpdateCount === 0);
  if (unseen || (state.data && movedTo)) {
    return (
      <div className="flex h-full flex-col">
        <div className="min-h-0 flex-1 overflow-y-auto">
          {state.data ? (
            <MovedAway number={state.data.review.number} queue={movedTo} />
          ) : (
            <DeadEnd title="Review not found">
              There is no review at this address, or it is in a queue that you are not a member of.
            </DeadEnd>
          )}
        </div>
        <div className="mx-auto w-full max-w-3xl px-4 pb-6 empty:hidden md:px-8">
          <UnsentText forms={forms} verbs={VERBS} comment={unsentComment(user.id, id)} />
        </div>
      </div>
    );
  }
  if (state.data) return <LoadedReview state={withBody(state.data, body.data)} body={body} forms={forms} />;
  if (state.errorUpdateCount > 0) {
    return (
      <EmptyState
        icon={CircleAlert}
        level={1}
        title="The review did not load"
        className="h-full"
        action={<Button onClick={() => state.refetch()}>Try again</Button>}
      >
        The server did not answer. This page keeps trying.
      </EmptyState>
    );
  }
  return (
    <div role="status" aria-label="Loading the review">
      <div className="h-12 border-b" />
      <div className={COLUMN}>
        <Skeleton className="h-6 w-2/3" />
        <Skeleton className="w-1/2" />
        <Skeleton className="h-40" />
      </div>
    </div>
  );
}

/** The state is masked as lists are. The body has what the person who decides sees in its place. */
function withBody(state: ReviewState, body: ReviewBody | undefined): ReviewState {
  if (body?.version !== state.review.version || state.review.purged_at) return state;
  const { options = state.review.options, masked_paths = state.review.masked_paths } = body;
  return { ...state, review: { ...state.review, options, masked_paths } };
}

interface LoadedReviewProps {
  state: ReviewState;
  body: ReturnType<typeof useReview>["body"];
  forms: Forms;
}

function LoadedReview({ state, body, forms }: LoadedReviewProps) {
  const { user, firstAgent } = useWorkspace();
  const { review } = state;
  const data = review.purged_at ? undefined : body.data;
  const mayAnswer = state.can.decide.includes("answer");
  const agentKey = firstAgent?.name === review.agent ? firstAgent.key : null;
  // A reload forgets the key, and the very first decision still deserves its guide.
  const guided = agentKey
    ? ["decided", "rejected", "resumed"].includes(review.status)
    : review.number === 1 && wordsOf(review).holdsCall && review.status === "decided" && can(user, "install.configure");

  function pick(option: string, version: number) {
    if (currentWait() !== "loading") return forms.open("answer", version, { option });
    forms.update({ option, verb: null });
    holdForm(VERB_KEYS.answer);
  }

  return (
    <article aria-label={`Review #${review.number}`} className="flex h-full flex-col">
      <ReviewToolbar state={state} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div tabIndex={0} className="relative min-h-0 flex-1 overflow-y-auto focus-visible:-outline-offset-2">
        <div className={COLUMN}>
          <ReviewHeader review={review} hidesTitle={!review.purged_at && !body.error} />
          <RestoredCallout review={review} />
          {data ? (
            <FirstScreen
              state={state}
              body={data}
              guide={guided && <CollectGuide review={review} agentKey={agentKey} />}
              onPickOption={mayAnswer ? (option) => pick(option, data.version) : undefined}
            />
          ) : (
            <>
              {review.purged_at ? (
                <PurgedCallout at={review.purged_at} />
              ) : body.error ? (
                <Callout tone="warning" title="The payload cannot be shown">
                  {isRefusal(body.error) ? body.error.message : "The server did not answer. This page keeps trying."}
                </Callout>
              ) : (
                <Skeleton className="h-40" />
              )}
              <Callouts state={state} />
            </>
          )}
          <div className={`${TWO_COLUMNS} mt-7 gap-y-7 border-t pt-6`}>
            <div className="min-w-0 space-y-7 empty:hidden">{data && <RestOfPayload state={state} body={data} />}</div>
            <div className="min-w-0 space-y-7 *:first:border-0 *:first:pt-0">
              <Routing review={review} />
              <Timeline state={state}>{can(user, "review.decide") && <CommentBox id={review.id} />}</Timeline>
              <Identifiers review={review} />
            </div>
          </div>
        </div>
      </div>
      <DecisionBar state={state} body={data} forms={forms} />
    </article>
  );
}
