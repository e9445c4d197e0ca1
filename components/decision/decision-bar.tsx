import {
  ArrowRight,
  Check,
  CornerUpLeft,
  type LucideIcon,
  MessageSquare,
  Pencil,
  RotateCw,
  Scale,
  X,
} from "lucide-react";
import dynamic from "next/dynamic";
import { type KeyboardEvent, type MouseEvent, useEffect, useRef } from "react";
import { useWorkspace } from "@/components/queue/workspace";
import { approvalsOf, endingOf, progressOf } from "@/components/review/words";
import { Button, ButtonLink } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { AgentLine } from "@/components/values/agent-text";
import type { ReviewBody, ReviewState } from "@/lib/reviews/types";
import { isOffered, type Move, wordingOf } from "./moves";
import type { Drafting } from "./use-draft";

const DecisionForm = dynamic(() => import("./decision-form").then((module) => module.DecisionForm), {
  loading: () => <div className="h-14" />,
});

/** In the order of the buttons. */
const ICONS: [Move, LucideIcon][] = [
  ["approve", Check],
  ["requeue", RotateCw],
  ["edit", Pencil],
  ["answer", MessageSquare],
  ["reject", X],
  ["settle", Scale],
  ["revoke", CornerUpLeft],
];

// One press is one step. Each step puts a new button under the pointer or the focus, which the same press must not reach.
function dropRepeatedClick(event: MouseEvent) {
  if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest("button, a")) return;
  event.preventDefault();
  event.stopPropagation();
}

function dropHeldKey(event: KeyboardEvent) {
  const typing = event.target instanceof HTMLTextAreaElement && !event.metaKey && !event.ctrlKey;
  if (!event.repeat || event.key !== "Enter" || typing) return;
  event.preventDefault();
  event.stopPropagation();
}

interface DecisionBarProps {
  state: ReviewState;
  /** Nothing can be decided until it is on screen. */
  body: ReviewBody | undefined;
  drafting: Drafting;
}

export function DecisionBar({ state, body, drafting }: DecisionBarProps) {
  const { next, search, setFrozen } = useWorkspace();
  const { review } = state;
  const { move } = drafting.draft;
  const pending = review.status === "pending";
  const approvals = approvalsOf(review);
  const offered = ICONS.filter(([name]) => isOffered(name, state));
  const hasMoves = offered.length > 0;
  const writing = move !== null;

  useEffect(() => {
    setFrozen(writing);
    return () => setFrozen(false);
  }, [writing, setFrozen]);

  // Fetched ahead, since a server that has been upgraded meanwhile no longer has this page's scripts.
  useEffect(() => {
    if (hasMoves) import("./decision-form").catch(() => undefined);
  }, [hasMoves]);

  // When the form goes, the focus comes to the bar and never to a button on it.
  const bar = useRef<HTMLElement>(null);
  const wasWriting = useRef(false);
  useEffect(() => {
    if (wasWriting.current && !writing) bar.current?.focus();
    wasWriting.current = writing;
  }, [writing]);

  return (
    <section
      ref={bar}
      tabIndex={-1}
      aria-label="Decision"
      onClickCapture={dropRepeatedClick}
      onKeyDownCapture={dropHeldKey}
      className={cn(
        "flex max-h-[72%] shrink-0 flex-col border-t bg-canvas",
        writing && "shadow-[0_-8px_24px_-12px_rgb(0_0_0/0.18)]",
      )}
    >
      {move && body ? (
        <DecisionForm key={move} move={move} state={state} body={body} drafting={drafting} />
      ) : (
        <div className="mx-auto flex min-h-14 w-full max-w-3xl flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5 md:px-8 md:py-2">
          <div role="status" className="min-w-48 flex-1 empty:hidden">
            {!pending && (
              <>
                <AgentLine text={`${endingOf(review)}.`} className="block font-medium" />{" "}
                <AgentLine text={progressOf(review)} className="block text-muted" />
              </>
            )}
            {pending && approvals && (
              <>
                <AgentLine text={`${approvals}.`} className="block font-medium" />{" "}
              </>
            )}
            {pending && (state.can.withheld || !hasMoves) && (
              <span className="text-muted">{state.can.withheld ?? "Waiting for a decision."}</span>
            )}
          </div>
          <div className="flex gap-2 empty:hidden max-sm:w-full max-sm:*:flex-auto max-sm:*:px-2">
            {offered.map(([name, Icon], index) => (
              <Button
                key={name}
                variant={pending && index === 0 && name !== "reject" && !state.can.withheld ? "primary" : "secondary"}
                disabled={!body || body.version < review.version}
                onClick={() => body && drafting.open(name, body.version)}
              >
                <Icon aria-hidden className={cn(offered.length > 3 && "max-sm:hidden")} />
                {wordingOf(name, review).label}
              </Button>
            ))}
            {!pending && next && (
              <ButtonLink variant="primary" href={`/reviews/${next.id}${search}`}>
                Next review
                <ArrowRight aria-hidden />
              </ButtonLink>
            )}
          </div>
          {pending && hasMoves && review.requires_confirmation && !state.can.withheld && (
            <p className="ml-auto text-xs text-muted max-sm:hidden">You will be asked to confirm</p>
          )}
        </div>
      )}
    </section>
  );
}
