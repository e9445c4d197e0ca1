import { useEffectEvent, useId, useLayoutEffect, useRef } from "react";
import { useCommands, usePausedKeys } from "@/components/keyboard/commands";
import { KeyHint } from "@/components/keyboard/key-hint";
import { focusAtEnd, isTyping, keyOf } from "@/components/keyboard/keys";
import { doubtForm } from "@/components/keyboard/listen";
import { COMMIT_KEY } from "@/components/keyboard/one-step";
import { Defaults, InspectionNotices } from "@/components/kinds/inspection";
import { isOffered, type Move, wordingOf } from "@/components/labels/verbs";
import { endingOf } from "@/components/labels/words";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/callout";
import { AgentLine } from "@/components/values/agent-text";
import { Changes } from "@/components/values/changes";
import type { ReviewBody, ReviewState } from "@/lib/reviews/types";
import { Confirmation } from "./confirmation";
import { DecisionFields } from "./decision-fields";
import { Landing } from "./landing";
import { hasEdit, textsOf } from "./unsent";
import { useCommit } from "./use-commit";
import type { Drafting } from "./use-unsent";

const COLUMN = "mx-auto w-full max-w-3xl px-4 group-has-data-editor:max-w-7xl md:px-8";
const FIRST_FIELD = "[data-control], input[name]:checked:not([value='']), textarea";

interface DecisionFormProps {
  move: Move;
  state: ReviewState;
  body: ReviewBody;
  drafting: Drafting;
}

/** Why a form that was open can no longer be sent. */
function overtakenBy(move: Move, { review, can }: ReviewState): string {
  if (move === "settle") return "The outcome is known now";
  if (move === "lift" && !review.halting) return "The halt has been lifted";
  if (review.status === "pending")
    return move === "revoke" || move === "lift"
      ? "This review is pending again"
      : (can.withheld ?? "You can no longer make this decision");
  return move === "revoke" ? "The agent has already moved on" : endingOf(review);
}

export function DecisionForm({ move, state, body, drafting }: DecisionFormProps) {
  const { review } = state;
  const { draft } = drafting;
  // An agent that has lost its last key since it was chosen is not in the list, which then shows the same agent.
  const toAgent = body.agents.includes(draft.toAgent) ? draft.toAgent : "";
  const { step, following, preview, failure, busy, advance, back } = useCommit(move, review, drafting, toAgent);
  const wording = wordingOf(move, state, toAgent, preview);
  const titleId = useId();

  const overtaken = !isOffered(move, state);
  const changed = !overtaken && (draft.version !== body.version || body.version < review.version);
  const blocked = overtaken || changed;
  const editorFailure = move === "edit" && step === "write" && failure?.errors.length ? failure : null;

  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    // On a touch screen, a focused field would raise the keyboard over the review.
    const typing = step === "write" && matchMedia("(pointer: fine)").matches;
    const field = typing ? form.current?.querySelector<HTMLElement>(FIRST_FIELD) : null;
    (field ?? form.current)?.focus();
    if (field?.matches("[data-text]")) focusAtEnd(field);
  }, [step]);
  // A choice made above the form, or a button that was disabled while saving, leaves the focus outside it.
  useLayoutEffect(() => {
    const focused = document.activeElement;
    if (!form.current?.contains(focused) && !isTyping(focused)) form.current?.focus();
  }, [busy, draft.option]);

  // Stray letters outlast Esc and a reload with the draft. A rejection runs nothing, and an edit shows its changes first.
  const doubtEarlierText = useEffectEvent(() => {
    const { note, context } = textsOf(draft, move);
    if (move !== "reject" && move !== "edit" && (note || context || (move === "answer" && draft.answer))) doubtForm();
  });
  useLayoutEffect(() => doubtEarlierText(), []);

  const submit = (onward: boolean) => blocked || advance(onward);
  const title = {
    write: move === "edit" ? "Edit the arguments" : wording.label,
    compare: "Check your changes",
    confirm: "Confirm",
  }[step];
  const label =
    following === "compare"
      ? "Review changes"
      : following
        ? "Continue"
        : step === "confirm"
          ? `Yes, ${wording.commit.toLowerCase()}`
          : wording.commit;

  // For when the focus is elsewhere on the page. Inside the form, these two keys work while typing too.
  usePausedKeys(busy);
  useCommands([
    { label, key: COMMIT_KEY, group: "Decide", disabled: blocked, run: () => submit(true) },
    { label: "Close the form", key: "escape", group: "Decide", run: drafting.close },
  ]);

  return (
    <form
      ref={form}
      tabIndex={-1}
      data-decision
      aria-labelledby={titleId}
      className="group flex min-h-0 flex-col"
      onSubmit={(event) => {
        event.preventDefault();
        submit(false);
      }}
      onKeyDown={(event) => {
        const key = event.key && keyOf(event);
        if (event.nativeEvent.isComposing || (key !== "escape" && key !== COMMIT_KEY)) return;
        event.preventDefault();
        if (key === COMMIT_KEY) submit(true);
        else if (!busy) drafting.close();
      }}
    >
      <div className="relative min-h-0 overflow-y-auto" tabIndex={step === "write" ? undefined : 0}>
        <div className={`${COLUMN} space-y-3 pt-4 pb-3 md:pb-1`}>
          <div>
            <h2 id={titleId} className="font-semibold">
              {title}
            </h2>
            {step !== "confirm" && <AgentLine text={wording.consequence} className="text-muted" />}
          </div>
          {step === "write" && (
            <DecisionFields
              move={move}
              review={review}
              body={body}
              drafting={drafting}
              locked={busy}
              errors={editorFailure?.errors ?? []}
            />
          )}
          {step === "compare" && preview && (
            <>
              <Changes changes={preview.changes} />
              <InspectionNotices inspection={preview.inspection} />
              <Defaults inspection={preview.inspection} />
              <Landing review={review} preview={preview} />
            </>
          )}
          {step === "confirm" && (
            <Confirmation move={move} state={state} body={body} draft={{ ...draft, toAgent }} preview={preview} />
          )}
        </div>
      </div>
      <div className={`${COLUMN} shrink-0 space-y-3 py-3 max-md:border-t`}>
        {move === "approve" && hasEdit(draft) && !blocked && (
          <Notice
            tone="warning"
            role="alert"
            title="You have an unsent edit"
            action={
              isOffered("edit", state) && (
                <Button size="sm" disabled={busy} onClick={() => drafting.open("edit", body.version)}>
                  Open the edit
                </Button>
              )
            }
          >
            This approves the call as it is shown above, without your changes.
          </Notice>
        )}
        {overtaken && !busy && (
          <Notice tone="warning" role="alert" title={<AgentLine text={overtakenBy(move, state)} />}>
            {failure?.code === "lost"
              ? "The timeline shows what was recorded."
              : "That came first, so this form was not applied."}{" "}
            What you typed is kept.
          </Notice>
        )}
        {changed && !busy && (
          <Notice tone="warning" role="alert" title="This review changed while you were deciding">
            <p>Read it again before you go on. What you typed is kept.</p>
            <Button
              size="sm"
              disabled={body.version < review.version}
              onClick={() => {
                back();
                drafting.update({ version: body.version });
              }}
            >
              I have read it again
            </Button>
          </Notice>
        )}
        {failure && !blocked && !editorFailure && (
          <Notice
            tone="danger"
            role="alert"
            action={
              failure.code === "lost" &&
              drafting.saved && (
                <Button size="sm" onClick={() => location.reload()}>
                  Reload
                </Button>
              )
            }
          >
            <AgentLine text={failure.message} />
            {failure.code === "lost" && " What you typed is kept."}
          </Notice>
        )}
        {!drafting.saved && (
          <p className="text-xs text-warning">This browser cannot store the draft, so a reload would lose it.</p>
        )}
        <div className="flex items-center gap-2">
          <Button
            type="submit"
            variant={move === "reject" ? "danger" : "primary"}
            pending={busy}
            disabled={blocked}
            className="max-sm:flex-1"
          >
            {label}
          </Button>
          <Button disabled={busy} onClick={step === "write" ? drafting.close : back}>
            {step !== "write" ? "Back" : overtaken ? "Close" : "Cancel"}
          </Button>
          <span className="ml-auto flex items-center gap-1.5 text-xs text-muted max-md:hidden">
            <KeyHint of={COMMIT_KEY} className="opacity-100" />
            {following ? "continues" : move === "revoke" ? "commits" : "commits, and opens the next review"}
          </span>
        </div>
      </div>
    </form>
  );
}
