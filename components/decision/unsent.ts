import type { Lifetime } from "@/components/browser/unsent-store";
import { isDecision, VERBS, type Verb } from "@/components/labels/verbs";

/** The fields that several forms have. Each form has its own, so that what was written for one never goes with another. */
export interface Texts {
  note: string;
  context: string;
}

export interface Unsent {
  /** The form that is open. */
  verb: Verb | null;
  /** The version that the user was looking at when they opened it. */
  version: number;
  texts: Partial<Record<Verb, Texts>>;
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

export const BLANK: Unsent = {
  verb: null,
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
const OWN_FIELDS: Partial<Record<Verb, Partial<Unsent>>> = {
  edit: { arguments: null, apart: false, secret: false },
  answer: { answer: "", option: "" },
  requeue: { toAgent: "" },
  settle: { outcome: "" },
};

export const textsOf = (unsent: Unsent, verb: Verb): Texts => unsent.texts[verb] ?? { note: "", context: "" };

export const withTexts = (unsent: Unsent, verb: Verb, change: Partial<Texts>): Unsent => ({
  ...unsent,
  texts: { ...unsent.texts, [verb]: { ...textsOf(unsent, verb), ...change } },
});

export const allTexts = ({ texts, answer }: Unsent): string[] =>
  [answer, ...Object.values(texts).flatMap(({ note, context }) => [note, context])].filter(Boolean);

export const hasEdit = (unsent: Unsent): boolean => unsent.arguments !== null || unsent.apart;

const hasText = (unsent: Unsent) => hasEdit(unsent) || allTexts(unsent).length > 0;

/** Closes the open form, and empties these. */
export function without(unsent: Unsent, verbs: readonly Verb[]): Unsent {
  let rest: Unsent = { ...unsent, verb: null };
  for (const verb of verbs) rest = withTexts({ ...rest, ...OWN_FIELDS[verb] }, verb, { note: "", context: "" });
  return hasText(rest) ? rest : BLANK;
}

/** A decision supersedes what was written for the others. A revoke, a lift or a settlement does not. */
export const afterSending = (unsent: Unsent, verb: Verb): Unsent =>
  isDecision(verb) ? BLANK : without(unsent, [verb]);

/** A form that is merely open is not worth keeping, and a secret must not rest on the disk. */
export const lifetimeOf = (unsent: Unsent): Lifetime =>
  hasText(unsent) && !unsent.secret && !unsent.secretText ? "browser" : "tab";

/** Release 0.1.0 stored the open form as `move`, and one note and one context for all forms. They never go to Approve on a guess. */
export function readUnsent({
  note = "",
  context = "",
  move,
  ...stored
}: Partial<Unsent & Texts & { move: string }>): Unsent {
  const unsent: Unsent = { ...BLANK, ...stored, verb: VERBS.find((verb) => verb === (stored.verb ?? move)) ?? null };
  if (!note && !context) return unsent;
  const owner = unsent.verb ?? (hasEdit(unsent) ? "edit" : unsent.answer || unsent.option ? "answer" : null);
  const noted = withTexts(unsent, owner ?? (context ? "requeue" : "reject"), { note });
  return withTexts(noted, owner && isDecision(owner) ? owner : "requeue", { context });
}
