import type { Lifetime } from "@/components/browser/unsent-store";
import { isDecision, MOVES, type Move } from "@/components/labels/verbs";

/** The fields that several forms have. Each form has its own, so that what was written for one never goes with another. */
export interface Texts {
  note: string;
  context: string;
}

export interface Draft {
  /** The form that is open. */
  move: Move | null;
  /** The version that the user was looking at when they opened it. */
  version: number;
  texts: Partial<Record<Move, Texts>>;
  answer: string;
  option: string;
  toAgent: string;
  outcome: string;
  /** Null until the user changes them. They start from the masked call, so no masked secret is ever in here. */
  arguments: string | null;
  /** The version whose call the arguments began from. */
  basedOn: number;
  /** The arguments are large, and have not come back from storage yet. */
  apart: boolean;
  /** The arguments may hold a secret. */
  secret: boolean;
  /** A note, a context or the answer may hold one. */
  secretText: boolean;
}

export const BLANK: Draft = {
  move: null,
  version: 0,
  texts: {},
  answer: "",
  option: "",
  toAgent: "",
  outcome: "",
  arguments: null,
  basedOn: 0,
  apart: false,
  secret: false,
  secretText: false,
};

/** The fields that only one form has, when empty. */
const OWN_FIELDS: Partial<Record<Move, Partial<Draft>>> = {
  edit: { arguments: null, apart: false, secret: false },
  answer: { answer: "", option: "" },
  requeue: { toAgent: "" },
  settle: { outcome: "" },
};

export const textsOf = (draft: Draft, move: Move): Texts => draft.texts[move] ?? { note: "", context: "" };

export const withTexts = (draft: Draft, move: Move, change: Partial<Texts>): Draft => ({
  ...draft,
  texts: { ...draft.texts, [move]: { ...textsOf(draft, move), ...change } },
});

export const allTexts = ({ texts, answer }: Draft): string[] =>
  [answer, ...Object.values(texts).flatMap(({ note, context }) => [note, context])].filter(Boolean);

export const hasEdit = (draft: Draft): boolean => draft.arguments !== null || draft.apart;

const hasText = (draft: Draft) => hasEdit(draft) || allTexts(draft).length > 0;

/** Closes the open form, and empties these. */
export function without(draft: Draft, moves: readonly Move[]): Draft {
  let rest: Draft = { ...draft, move: null };
  for (const move of moves) rest = withTexts({ ...rest, ...OWN_FIELDS[move] }, move, { note: "", context: "" });
  return hasText(rest) ? rest : BLANK;
}

/** A decision supersedes what was written for the others. A revoke, a lift or a settlement does not. */
export const afterSending = (draft: Draft, move: Move): Draft => (isDecision(move) ? BLANK : without(draft, [move]));

/** A form that is merely open is not worth keeping, and a secret must not rest on the disk. */
export const lifetimeOf = (draft: Draft): Lifetime =>
  hasText(draft) && !draft.secret && !draft.secretText ? "browser" : "tab";

/** Release 0.1.0 stored one note and one context for all forms. They never go to Approve on a guess. */
export function readDraft({ note = "", context = "", ...stored }: Partial<Draft & Texts>): Draft {
  const draft: Draft = { ...BLANK, ...stored, move: MOVES.find((move) => move === stored.move) ?? null };
  if (!note && !context) return draft;
  const owner = draft.move ?? (hasEdit(draft) ? "edit" : draft.answer || draft.option ? "answer" : null);
  const noted = withTexts(draft, owner ?? (context ? "requeue" : "reject"), { note });
  return withTexts(noted, owner && isDecision(owner) ? owner : "requeue", { context });
}
