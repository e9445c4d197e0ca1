// An audit row can never change, but a customer's details must be erasable. So whatever may quote a payload or a note is
// stored beside the row's data, as its text. The data holds blanks in those places, and the text's digest.
import { randomUUID } from "node:crypto";
import { digest } from "@/lib/base/digest";
import type { AuditEvent } from "./actions";

type Fields = Record<string, unknown>;
/** Gives what stands for a field once it is erased. That must fit the action's shape too. */
type Blank = (value: never) => unknown;

const nothing: Blank = () => null;
const empty: Blank = () => "";
const noItems: Blank = () => [];
const withoutText: Blank = (value: Fields) => ({ ...value, text: "" });

const DECISION = {
  title: empty,
  summary: withoutText,
  preview: withoutText,
  changes: noItems,
  note: nothing,
  context: nothing,
  answer: nothing,
  option: nothing,
  granted: (terms: Fields) => ({ ...terms, vary: [] }),
};

const ERASABLE: { [Event in AuditEvent as Event["action"]]?: Partial<Record<keyof Event["data"], Blank>> } = {
  "review.created": { limits: noItems },
  "review.approved": DECISION,
  "review.edited": DECISION,
  "review.rejected": DECISION,
  "review.answered": DECISION,
  "review.requeued": DECISION,
  "review.moved": { note: nothing },
  "review.extended": { note: nothing },
  "review.commented": { text: empty },
  "review.revoked": { note: nothing, undone: noItems },
  "review.approval_voided": { stale: noItems },
  "review.halt_lifted": { note: nothing },
  "review.reopened": { stale: noItems },
  "review.withdrawn": { reason: nothing },
  "review.resume_refused": { detail: empty },
  "review.finished": { note: nothing },
  "grant.given": { session_id: empty, vary: noItems },
  "grant.ended": { session_id: empty },
  "session.stopped": { session_id: empty, note: nothing },
  "session.started": { session_id: empty, note: nothing },
  "task.ended": { task_id: empty },
  "audit.exported": { filters: () => ({}) },
};

const isBlank = (value: unknown) => value == null || (Array.isArray(value) && value.length === 0);

/** The `data` and the `text` to store for an event. The salt goes with the text, so that its digest then confirms no guess. */
export function splitText({ action, data }: AuditEvent): { data: object; text: string | null } {
  const blanks: Record<string, Blank> = ERASABLE[action] ?? {};
  const kept: Fields = { ...data };
  const fields: Fields = {};
  for (const [name, blank] of Object.entries(blanks)) {
    if (isBlank(kept[name])) continue;
    fields[name] = kept[name];
    kept[name] = blank(kept[name] as never);
  }
  if (Object.keys(fields).length === 0) return { data, text: null };
  const text = JSON.stringify({ salt: randomUUID(), fields });
  kept.text_digest = digest(text);
  return { data: kept, text };
}

/** The digest to which a row's data commits, if the row was written with a text. */
export function textDigestOf(data: unknown): string | null {
  const found = (data as Fields | null)?.text_digest;
  return typeof found === "string" ? found : null;
}

/** A row's data as it was recorded, or marked as erased. Null if the text is not the one that the data commits to. */
export function joinText({ data, text }: { data: object | string; text: string | null }): object | string | null {
  const committed = textDigestOf(data);
  if (committed === null) return text === null ? data : null;
  const { text_digest: _, ...kept } = data as Fields;
  if (text === null) return { ...kept, erased: true };
  if (digest(text) !== committed) return null;
  try {
    return { ...kept, ...JSON.parse(text).fields };
  } catch {
    return null;
  }
}
