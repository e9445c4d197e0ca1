import { useEffectEvent, useId, useLayoutEffect, useRef, useState } from "react";
import { useCommands, usePausedKeys } from "@/components/keyboard/commands";
import { KeyHint } from "@/components/keyboard/key-hint";
import { focusAtEnd, isTyping, keyOf } from "@/components/keyboard/keys";
import { doubtForm } from "@/components/keyboard/listen";
import { COMMIT_KEY } from "@/components/keyboard/one-step";
import { Defaults, InspectionCallouts } from "@/components/kinds/inspection";
import { isOffered, type Verb, wordingOf } from "@/components/labels/verbs";
import { endingOf } from "@/components/labels/words";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { AgentLine } from "@/components/values/agent-text";
import { Changes } from "@/components/values/changes";
import type { ReviewBody, ReviewState } from "@/lib/reviews/types";
import { Confirmation } from "./confirmation";
import { DecisionFields } from "./decision-fields";
import { type GrantChoice, GrantFields } from "./grant-fields";
import { Landing } from "./landing";
import { hasEdit, textsOf } from "./unsent";
import { useCommit } from "./use-commit";
import type { Forms } from "./use-unsent";

const COLUMN = "mx-auto w-full max-w-3xl px-4 group-has-data-editor:max-w-7xl md:px-8";
const FIRST_FIELD = "[data-control], input[name]:checked:not([value='']), textarea";

interface DecisionFormProps {
  verb: Verb;
  state: ReviewState;
  body: ReviewBody;
  forms: Forms;
}

/** Why a form that was open can no longer be sent. */
function overtakenBy(verb: Verb, { review, can }: ReviewState): string {
  if (verb === "settle") return "The outcome is known now";
  if (verb === "lift" && !review.halting) return "The halt has been lifted";
  if (review.status === "pending")
    return verb === "revoke" || verb === "lift"
      ? "This review is pending again"
      : (can.withheld ?? "You can no longer make this decision");
  return verb === "revoke" ? "The agent has already moved on" : endingOf(review);
}

export function DecisionForm({ verb, state, body, forms }: DecisionFormProps) {
  const { review } = state;
  const { unsent } = forms;
  // An agent that has lost its last key since it was chosen is not in the list, which then shows the same agent.
  const toAgent = body.agents.includes(unsent.toAgent) ? unsent.toAgent : "";
  // Not kept with the unsent text, so that no grant is waiting in a form that is opened again.
  const [chosenGrant, setGrant] = useState<GrantChoice | null>(null);
  const offer = verb === "approve" && !state.stop ? body.grant_offer : null;
  const grant = offer && chosenGrant;
  const { step, withPasskey, following, preview, failure, busy, advance, back } = useCommit(
    verb,
    review,
    forms,
    toAgent,
    grant,
  );
  const wording = wordingOf(verb, state, toAgent, preview);
  const titleId = useId();

  const overtaken = !isOffered(verb, state);
  const changed = !overtaken && (unsent.version !== body.version || body.version < review.version);
  const blocked = overtaken || changed;
  const editorFailure = verb === "edit" && step === "write" && failure?.errors.length ? failure : null;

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
  }, [busy, unsent.option]);

  // Stray letters outlast Esc and a reload with the unsent text. A rejection runs nothing, and an edit shows its changes first.
  const doubtEarlierText = useEffectEvent(() => {
    const { note, context } = textsOf(unsent, verb);
    if (verb !== "reject" && verb !== "edit" && (note || context || (verb === "answer" && unsent.answer))) doubtForm();
  });
  useLayoutEffect(() => doubtEarlierText(), []);

  const submit = (onward: boolean) => blocked || advance(onward);
  const title = {
    write: verb === "edit" ? "Edit the arguments" : wording.label,
    compare: "Check your changes",
    confirm: "Confirm",
  }[step];
  const label =
    following === "compare"
      ? "Review changes"
      : following
        ? "Continue"
        : step === "confirm"
          ? withPasskey
            ? `${wording.commit} with a passkey`
            : `Yes, ${wording.commit.toLowerCase()}`
          : grant
            ? "Approve and grant"
            : wording.commit;

  // For when the focus is elsewhere on the page. Inside the form, these two keys work while typing too.
  usePausedKeys(busy);
  useCommands([
    { label, key: COMMIT_KEY, group: "Decide", disabled: blocked, run: () => submit(true) },
    { label: "Close the form", key: "escape", group: "Decide", run: forms.close },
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
        else if (!busy) forms.close();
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
              verb={verb}
              review={review}
              body={body}
              forms={forms}
              locked={busy}
              errors={editorFailure?.errors ?? []}
            />
          )}
          {step === "write" && offer && body.tool_call && (
            <GrantFields
              review={review}
              call={body.tool_call}
              offer={offer}
              choice={grant}
              onChange={(choice) => busy || setGrant(choice)}
            />
          )}
          {step === "compare" && preview && (
            <>
              <Changes changes={preview.changes} />
              <InspectionCallouts inspection={preview.inspection} />
              <Defaults inspection={preview.inspection} />
              <Landing review={review} preview={preview} />
            </>
          )}
          {step === "confirm" && (
            <Confirmation
              verb={verb}
              state={state}
              body={body}
              unsent={{ ...unsent, toAgent }}
              preview={preview}
              withPasskey={withPasskey}
            />
          )}
        </div>
      </div>
      <div className={`${COLUMN} shrink-0 space-y-3 py-3 max-md:border-t`}>
        {verb === "approve" && hasEdit(unsent) && !blocked && (
          <Callout
            tone="warning"
            role="alert"
            title="You have an unsent edit"
            action={
              isOffered("edit", state) && (
                <Button size="sm" disabled={busy} onClick={() => forms.open("edit", body.version)}>
                  Open the edit
                </Button>
              )
            }
          >
            This approves the call as it is shown above, without your changes.
          </Callout>
        )}
        {overtaken && !busy && (
          <Callout tone="warning" role="alert" title={<AgentLine text={overtakenBy(verb, state)} />}>
            {failure?.code === "lost"
              ? "The timeline shows what was recorded."
              : "That came first, so this form was not applied."}{" "}
            What you typed is kept.
          </Callout>
        )}
        {changed && !busy && (
          <Callout tone="warning" role="alert" title="This review changed while you were deciding">
            <p>Read it again before you go on. What you typed is kept.</p>
            <Button
              size="sm"
              disabled={body.version < review.version}
              onClick={() => {
                back();
                forms.update({ version: body.version });
              }}
            >
              I have read it again
            </Button>
          </Callout>
        )}
        {failure && !blocked && !editorFailure && (
          <Callout
            tone="danger"
            role="alert"
            action={
              failure.code === "lost" &&
              forms.saved && (
                <Button size="sm" onClick={() => location.reload()}>
                  Reload
                </Button>
              )
            }
          >
            <AgentLine text={failure.message} />
            {failure.code === "lost" && " What you typed is kept."}
          </Callout>
        )}
        {!forms.saved && (
          <p className="text-xs text-warning">This browser cannot store what you typed, so a reload would lose it.</p>
        )}
        <div className="flex items-center gap-2">
          <Button
            type="submit"
            variant={verb === "reject" ? "danger" : "primary"}
            pending={busy}
            disabled={blocked}
            className="max-sm:flex-1"
          >
            {label}
          </Button>
          <Button disabled={busy} onClick={step === "write" ? forms.close : back}>
            {step !== "write" ? "Back" : overtaken ? "Close" : "Cancel"}
          </Button>
          <span className="ml-auto flex items-center gap-1.5 text-xs text-muted max-md:hidden">
            <KeyHint of={COMMIT_KEY} className="opacity-100" />
            {following ? "continues" : verb === "revoke" ? "commits" : "commits, and opens the next review"}
          </span>
        </div>
      </div>
    </form>
  );
}
