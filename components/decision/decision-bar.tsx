import {
  ArrowRight,
  Check,
  CirclePlay,
  CornerUpLeft,
  type LucideIcon,
  MessageSquare,
  Pencil,
  RotateCw,
  Scale,
  X,
} from "lucide-react";
import { useEffect, useRef } from "react";
import { useCommands, useLoadingReview } from "@/components/keyboard/commands";
import { KeyHint } from "@/components/keyboard/key-hint";
import { holdForm } from "@/components/keyboard/listen";
import { onDemand } from "@/components/keyboard/on-demand";
import { dropHeldKey, dropRepeatedClick } from "@/components/keyboard/one-step";
import { isOffered, VERB_KEYS, VERBS, type Verb, wordingOf } from "@/components/labels/verbs";
import { approvalsOf, endingOf, progressOf } from "@/components/labels/words";
import { Button, ButtonLink } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { AgentLine } from "@/components/values/agent-text";
import { useWorkspace } from "@/components/workspace/workspace";
import type { ReviewBody, ReviewState } from "@/lib/reviews/types";
import { LastDecision } from "./last-decision";
import { textsOf, withTexts } from "./unsent";
import { UnsentText } from "./unsent-text";
import { useArrival } from "./use-arrival";
import type { Forms } from "./use-unsent";

const useForm = onDemand(() => import("./decision-form"));

/** In the order of the buttons. */
const ICONS: [Verb, LucideIcon][] = [
  ["approve", Check],
  ["requeue", RotateCw],
  ["edit", Pencil],
  ["answer", MessageSquare],
  ["reject", X],
  ["settle", Scale],
  ["lift", CirclePlay],
  ["revoke", CornerUpLeft],
];

interface DecisionBarProps {
  state: ReviewState;
  /** Nothing can be decided until it is on screen. */
  body: ReviewBody | undefined;
  forms: Forms;
}

export function DecisionBar({ state, body, forms }: DecisionBarProps) {
  const { next, search, setFrozen } = useWorkspace();
  const { review } = state;
  const { verb } = forms.unsent;
  const pending = review.status === "pending";
  const approvals = approvalsOf(review);
  const offered = ICONS.filter(([name]) => isOffered(name, state));
  const hasVerbs = offered.length > 0;
  const writing = verb !== null;

  useEffect(() => {
    setFrozen(writing);
    return () => setFrozen(false);
  }, [writing, setFrozen]);

  // No decision is offered until its form is here, so that the key after it cannot be lost.
  const form = useForm(true);
  const ready = form && body && body.version >= review.version;
  useLoadingReview(!ready && isOffered("reject", state) && !(writing && form && body));
  function open(name: Verb, typed = "") {
    const { unsent } = forms;
    if (!ready) return holdForm(VERB_KEYS[name]);
    const after = (text: string) => [text, typed].filter(Boolean).join(" ");
    const note = after(textsOf(unsent, name).note);
    const change = name === "answer" ? { answer: after(unsent.answer) } : withTexts(unsent, name, { note });
    forms.open(name, body.version, change);
  }
  useCommands(
    ICONS.map(([name]) => ({
      label: wordingOf(name, state).label,
      key: VERB_KEYS[name],
      group: "Decide",
      disabled: !ready || writing || !isOffered(name, state),
      stake: name === "reject" ? "text" : "decision",
      run: (typed) => open(name, typed),
    })),
  );

  // When the form goes, the focus comes to the bar and never to a button on it.
  const bar = useRef<HTMLElement>(null);
  useArrival(bar, forms);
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
        "flex max-h-[72%] shrink-0 flex-col border-t bg-canvas has-data-roomy:max-h-[calc(100%-3rem)]",
        writing && "shadow-[0_-8px_24px_-12px_rgb(0_0_0/0.18)]",
      )}
    >
      {verb && body && form ? (
        <form.DecisionForm key={verb} verb={verb} state={state} body={body} forms={forms} />
      ) : (
        <div className="mx-auto flex min-h-14 w-full max-w-7xl flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5 md:px-6 md:py-2">
          <UnsentText forms={forms} verbs={VERBS.filter((name) => !isOffered(name, state))} />
          <LastDecision shownId={review.id} />
          <div
            role="status"
            className={cn("flex-1 empty:hidden", pending && state.can.revoke ? "min-w-72" : "min-w-48")}
          >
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
            {pending && (state.can.withheld || !hasVerbs) && (
              <span className="text-muted">{state.can.withheld ?? "Waiting for a decision."}</span>
            )}
          </div>
          <div className="ml-auto flex flex-wrap gap-2 empty:hidden max-sm:w-full max-sm:*:flex-auto max-sm:*:px-2">
            {offered.map(([name, Icon], index) => (
              <Button
                key={name}
                variant={pending && index === 0 && name !== "reject" && !state.can.withheld ? "primary" : "secondary"}
                // An early click on Reject is kept, so that the text after it has somewhere to go.
                disabled={!ready && name !== "reject"}
                aria-disabled={!ready}
                className="aria-disabled:opacity-50"
                aria-keyshortcuts={VERB_KEYS[name]}
                onClick={() => open(name)}
              >
                <Icon aria-hidden className={cn(offered.length > 3 && "max-sm:hidden")} />
                {wordingOf(name, state).label}
                <KeyHint of={VERB_KEYS[name]} className="-mr-1" />
              </Button>
            ))}
            {!pending && next && (
              <ButtonLink variant="primary" href={`/reviews/${next.id}${search}`}>
                Next review
                <ArrowRight aria-hidden />
              </ButtonLink>
            )}
          </div>
          {pending && hasVerbs && review.requires_confirmation && !state.can.withheld && (
            <p className="order-first -mb-0.5 w-full text-right text-xs text-muted max-sm:hidden">
              You will be asked {review.confirm_with ? "for your passkey" : "to confirm"}
            </p>
          )}
        </div>
      )}
    </section>
  );
}
