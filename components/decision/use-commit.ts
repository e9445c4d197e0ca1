import { useQueryClient } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { callAction, type Failure } from "@/components/browser/requests";
import { type Move, needsConfirmation, resultOf } from "@/components/labels/verbs";
import { stateQuery, useMovedTo, useRefresh } from "@/components/workspace/use-review";
import { useWorkspace } from "@/components/workspace/workspace";
import type { EditPreview, ReviewHead, Status } from "@/lib/reviews/types";
import type { ActionResult } from "@/web/action";
import { decideAction, liftAction, previewEditAction, revokeAction, settleAction } from "@/web/actions/reviews";
import { type Draft, textsOf } from "./unsent";
import type { Drafting } from "./use-unsent";

export type Step = "write" | "compare" | "confirm";

const orNull = (text: string) => (text.trim() ? text : null);
const problem = (message: string): Failure => ({ ok: false, code: "incomplete", message, errors: [] });

function missing(move: Move, draft: Draft, review: ReviewHead): string | null {
  if (move === "answer" && !draft.option && !draft.answer.trim()) {
    return review.options.length ? "Choose an alternative or write an answer." : "Write an answer first.";
  }
  if (move === "requeue" && !textsOf(draft, move).context.trim()) return "Tell the agent what is different now.";
  if (move === "settle" && !draft.outcome) return "Choose how it ended.";
  if (move === "edit" && draft.arguments === null)
    return "Nothing is changed yet. To run the call as it is, cancel and approve it.";
  return null;
}

function send(
  { id, summary }: ReviewHead,
  move: Move,
  draft: Draft,
  confirm: boolean,
): Promise<ActionResult<{ status: Status; movedTo: string | null } | undefined>> {
  const { version } = draft;
  const texts = textsOf(draft, move);
  const note = orNull(texts.note);
  if (move === "revoke") return revokeAction(id, { version, note });
  if (move === "lift") return liftAction(id, { note, confirm });
  if (move === "settle")
    return settleAction(id, { status: draft.outcome === "succeeded" ? "succeeded" : "failed", note });
  return decideAction(id, {
    type: move,
    version,
    summary_id: summary.id ?? "template",
    note,
    context: orNull(texts.context),
    confirm,
    ...(move === "edit" && { arguments: draft.arguments ?? "" }),
    ...(move === "answer" && { answer: orNull(draft.answer), option: draft.option || null }),
    ...(move === "requeue" && { to_agent: draft.toAgent || null }),
  });
}

/** Takes a form through its steps, and to the server after the last. `toAgent` is the receiver that it shows. */
export function useCommit(move: Move, review: ReviewHead, { draft, sent }: Drafting, toAgent: string) {
  const [reached, setReached] = useState<{ step: Step; draft: Draft; preview?: EditPreview } | null>(null);
  const [failure, setFailure] = useState<Failure | null>(null);
  const [busy, setBusy] = useState(false);
  const running = useRef(false);
  const client = useQueryClient();
  const { moveOn } = useWorkspace();
  const refresh = useRefresh(review.id);
  const { setMovedTo } = useMovedTo(review.id);

  // A later step vouches for one draft. Any change to it, or to the version that it is for, starts over.
  const step = reached?.draft === draft ? reached.step : "write";
  const preview = step === "write" ? undefined : reached?.preview;
  const steps: Step[] = ["write"];
  if (move === "edit") steps.push("compare");
  if (needsConfirmation(move, review) || preview?.requires_confirmation) steps.push("confirm");
  const following = steps[steps.indexOf(step) + 1];

  async function attempt(onward: boolean): Promise<Failure | null> {
    const lack = missing(move, draft, review);
    if (lack) return problem(lack);
    if (following === "compare") {
      const result = await callAction(() => previewEditAction(review.id, { arguments: draft.arguments ?? "" }));
      if (!result.ok) return result;
      if (!result.value.changes.length)
        return problem("These are the same arguments. To run the call as it is, cancel and approve it.");
      setReached({ step: following, draft, preview: result.value });
      return null;
    }
    if (following) {
      setReached({ step: following, draft, preview });
      return null;
    }
    const result = await callAction(() => send(review, move, { ...draft, toAgent }, step === "confirm"));
    if (!result.ok) {
      await refresh();
      return result;
    }
    const movedTo = result.value?.movedTo;
    // A review that was just reopened is there to be decided, so the page stays on it.
    const leaves =
      onward &&
      move !== "revoke" &&
      moveOn({ review, result: resultOf(move, review, result.value?.status === "pending") });
    if (movedTo) setMovedTo(movedTo);
    // The queue is left to the stream. Starting its read over after each decision, it might never finish.
    else if (leaves) void client.invalidateQueries({ queryKey: stateQuery(review.id).queryKey });
    else await refresh();
    sent(move);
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

  return { step, following, preview, failure, busy, advance, back };
}
