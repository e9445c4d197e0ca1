import { useEffect, useState } from "react";
import {
  draftKey,
  type Lifetime,
  loadArguments,
  loadDraft,
  saveDraft,
  tidyDrafts,
} from "@/components/editor/draft-store";
import { MOVES, type Move } from "./moves";

export interface Draft {
  /** The form that is open. */
  move: Move | null;
  /** The version that the user was looking at when they opened it. */
  version: number;
  note: string;
  context: string;
  answer: string;
  option: string;
  toAgent: string;
  outcome: string;
  /** Null until the user changes them. They start from the masked call, so no stored secret is ever in here. */
  arguments: string | null;
  /** The version whose call the arguments began from. */
  basedOn: number;
  /** The arguments are large, and have not come back from storage yet. */
  apart: boolean;
  /** The arguments may hold a secret that the user typed. */
  secret: boolean;
}

const BLANK: Draft = {
  move: null,
  version: 0,
  note: "",
  context: "",
  answer: "",
  option: "",
  toAgent: "",
  outcome: "",
  arguments: null,
  basedOn: 0,
  apart: false,
  secret: false,
};

function load(key: string): Draft {
  const draft: Draft = { ...BLANK, ...loadDraft(key) };
  return { ...draft, move: MOVES.find((move) => move === draft.move) ?? null };
}

/** A form that is merely open is not worth keeping, and a secret must not rest on the disk. */
function lifetimeOf(draft: Draft): Lifetime {
  const typed = draft.note || draft.context || draft.answer || draft.apart || draft.arguments !== null;
  return typed && !draft.secret ? "browser" : "tab";
}

/** What a user has typed about one review. It outlives a reload, a closed tab and a sign-in that ran out. */
export function useDraft(userId: string, reviewId: string) {
  const key = draftKey(userId, reviewId);
  const [draft, setDraft] = useState(() => load(key));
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
    clear: () => replace(BLANK),
  };
}

export type Drafting = ReturnType<typeof useDraft>;
