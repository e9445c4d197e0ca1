import { useEffect, useState } from "react";
import { draftKey, loadArguments, loadDraft, saveDraft, tidyDrafts } from "@/components/browser/unsent-store";
import type { Move } from "@/components/labels/verbs";
import { afterSending, BLANK, type Draft, lifetimeOf, readDraft, without } from "./unsent";

/** What a user has typed about one review. It outlives a reload, a closed tab and a sign-in that ran out. */
export function useDraft(userId: string, reviewId: string) {
  const key = draftKey(userId, reviewId);
  const [draft, setDraft] = useState(() => readDraft(loadDraft(key)));
  const [saved, setSaved] = useState(true);

  useEffect(() => void tidyDrafts(userId), [userId]);
  useEffect(() => {
    if (!draft.apart) return;
    void loadArguments(key).then((text) =>
      setDraft((now) => (now.apart ? { ...now, apart: false, arguments: text ?? null } : now)),
    );
  }, [key, draft.apart]);

  function replace(next: Draft) {
    setDraft(next);
    setSaved(true);
    saveDraft(key, next === BLANK ? null : next, lifetimeOf(next), () => setSaved(false));
  }
  const update = (change: Partial<Draft>) => replace({ ...draft, ...change });
  return {
    draft,
    saved,
    update,
    open: (move: Move, version: number, change?: Partial<Draft>) =>
      update({ ...change, move, version: draft.move ? draft.version : version }),
    close: () => update({ move: null }),
    sent: (move: Move) => replace(afterSending(draft, move)),
    discard: (moves: readonly Move[]) => replace(without(draft, moves)),
  };
}

export type Drafting = ReturnType<typeof useDraft>;
