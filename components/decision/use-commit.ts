import { useQueryClient } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { signWithPasskey } from "@/components/browser/passkeys";
import { callAction, type Failure } from "@/components/browser/requests";
import { needsConfirmation, resultOf, type Verb } from "@/components/labels/verbs";
import { stateQuery, useMovedTo, useRefresh } from "@/components/workspace/use-review";
import { useWorkspace } from "@/components/workspace/workspace";
import type { DecisionInput, EditPreview, ReviewHead, Status } from "@/lib/reviews/types";
import type { ActionResult } from "@/web/action";
import {
  decideAction,
  liftAction,
  previewEditAction,
  requestPasskeyAction,
  revokeAction,
  settleAction,
} from "@/web/actions/reviews";
import type { GrantChoice } from "./grant-fields";
import { textsOf, type Unsent } from "./unsent";
import type { Forms } from "./use-unsent";

export type Step = "write" | "compare" | "confirm";

const orNull = (text: string) => (text.trim() ? text : null);
const problem = (message: string): Failure => ({ ok: false, code: "incomplete", message, errors: [] });

function missing(verb: Verb, unsent: Unsent, review: ReviewHead): string | null {
  if (verb === "answer" && !unsent.option && !unsent.answer.trim()) {
    return review.options.length ? "Choose an alternative or write an answer." : "Write an answer first.";
  }
  if (verb === "requeue" && !textsOf(unsent, verb).context.trim()) return "Tell the agent what is different now.";
  if (verb === "settle" && !unsent.outcome) return "Choose how it ended.";
  if (verb === "edit" && unsent.arguments === null)
    return "Nothing is changed yet. To run the call as it is, cancel and approve it.";
  return null;
}

async function send(
  { id, summary }: ReviewHead,
  verb: Verb,
  unsent: Unsent,
  { confirm, withPasskey }: { confirm: boolean; withPasskey: boolean },
  grant: GrantChoice | null,
): Promise<ActionResult<{ status: Status; movedTo: string | null } | undefined>> {
  const { version } = unsent;
  const texts = textsOf(unsent, verb);
  const note = orNull(texts.note);
  if (verb === "revoke") return revokeAction(id, { version, note });
  if (verb === "lift") return liftAction(id, { note, confirm });
  if (verb === "settle")
    return settleAction(id, { status: unsent.outcome === "succeeded" ? "succeeded" : "failed", note });
  const decision: DecisionInput = {
    type: verb,
    version,
    summary_id: summary.id ?? "template",
    note,
    context: orNull(texts.context),
    confirm,
    ...(grant && {
      grant: { for: `${grant.ms}ms`, calls: Number(grant.calls), vary: grant.vary, include: grant.include },
    }),
    ...(verb === "edit" && { arguments: unsent.arguments ?? "" }),
    ...(verb === "answer" && { answer: orNull(unsent.answer), option: unsent.option || null }),
    ...(verb === "requeue" && { to_agent: unsent.toAgent || null }),
  };
  if (!withPasskey) return decideAction(id, decision);
  return signWithPasskey(await requestPasskeyAction(id, decision), (signed) => decideAction(id, decision, signed));
}

/** Takes a form through its steps, and to the server after the last. `toAgent` is the receiver that it shows. */
export function useCommit(
  verb: Verb,
  review: ReviewHead,
  { unsent, sent }: Forms,
  toAgent: string,
  grant: GrantChoice | null,
) {
  const [reached, setReached] = useState<{ step: Step; unsent: Unsent; preview?: EditPreview } | null>(null);
  const [failure, setFailure] = useState<Failure | null>(null);
  const [busy, setBusy] = useState(false);
  const running = useRef(false);
  const client = useQueryClient();
  const { goOn } = useWorkspace();
  const refresh = useRefresh(review.id);
  const { setMovedTo } = useMovedTo(review.id);

  // A later step vouches for one state of the form. Any change to it, or to the version that it is for, starts over.
  const step = reached?.unsent === unsent ? reached.step : "write";
  const preview = step === "write" ? undefined : reached?.preview;
  const steps: Step[] = ["write"];
  if (verb === "edit") steps.push("compare");
  if (needsConfirmation(verb, review) || preview?.requires_confirmation) steps.push("confirm");
  const withPasskey = step === "confirm" && verb !== "lift" && (preview ?? review).confirm_with === "passkey";
  const following = steps[steps.indexOf(step) + 1];

  async function attempt(onward: boolean): Promise<Failure | null> {
    const lack = missing(verb, unsent, review);
    if (lack) return problem(lack);
    if (grant && !/^0*[1-9]\d*$/.test(grant.calls)) return problem("Give the number of calls to grant.");
    if (grant && grant.include.length > Number(grant.calls))
      return problem("You have ticked more waiting calls than the grant has calls.");
    if (following === "compare") {
      const result = await callAction(() => previewEditAction(review.id, { arguments: unsent.arguments ?? "" }));
      if (!result.ok) return result;
      if (!result.value.changes.length)
        return problem("These are the same arguments. To run the call as it is, cancel and approve it.");
      setReached({ step: following, unsent, preview: result.value });
      return null;
    }
    if (following) {
      setReached({ step: following, unsent, preview });
      return null;
    }
    const result = await callAction(() =>
      send(review, verb, { ...unsent, toAgent }, { confirm: step === "confirm", withPasskey }, grant),
    );
    if (!result.ok) {
      await refresh();
      return result;
    }
    const movedTo = result.value?.movedTo;
    // A review that was just reopened is there to be decided, so the page stays on it.
    const leaves =
      onward &&
      verb !== "revoke" &&
      goOn({ review, result: resultOf(verb, review, result.value?.status === "pending") });
    if (movedTo) setMovedTo(movedTo);
    // The queue is left to the stream. Starting its read over after each decision, it might never finish.
    else if (leaves) void client.invalidateQueries({ queryKey: stateQuery(review.id).queryKey });
    else await refresh();
    sent(verb);
    return null;
  }

  /** With `onward`, a commit leads on to the next review. */
  async function advance(onward: boolean) {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    setFailure(await attempt(onward));
    setBusy(false);
    running.current = false;
  }

  function back() {
    setReached(null);
    setFailure(null);
  }

  return { step, withPasskey, following, preview, failure, busy, advance, back };
}
