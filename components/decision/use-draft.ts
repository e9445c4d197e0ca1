import { useState } from "react";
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
};

function load(key: string): Draft {
  try {
    const draft: Draft = { ...BLANK, ...JSON.parse(sessionStorage.getItem(key) ?? "{}") };
    return { ...draft, move: MOVES.find((move) => move === draft.move) ?? null };
  } catch {
    return BLANK;
  }
}

/** False where the browser has no room for it, or allows no storage. */
function save(key: string, draft: Draft): boolean {
  try {
    // An older draft must not outlive a newer one that does not fit.
    sessionStorage.removeItem(key);
    if (draft !== BLANK) sessionStorage.setItem(key, JSON.stringify(draft));
    return true;
  } catch {
    return false;
  }
}

/** What a user has typed about one review. It lasts as long as the tab, through reloads and a new sign-in. */
export function useDraft(userId: string, reviewId: string) {
  const key = `holdshort.draft.${userId}.${reviewId}`;
  const [{ draft, saved }, setState] = useState(() => ({ draft: load(key), saved: true }));
  const replace = (next: Draft) => setState({ draft: next, saved: save(key, next) });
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
