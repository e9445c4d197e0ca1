import { z } from "zod";
import type { DecisionType, Option } from "@/db/types";
import { digest } from "@/lib/base/digest";
import { isObject } from "@/lib/base/json/value";
import { MAX_ID_LENGTH } from "@/lib/base/limits";
import { type Field, id } from "./read-fields";
import { scalarText, wordOf } from "./spelling";
import { list, record } from "./structures";

export const MAX_OPTIONS = 100;
export const MAX_LABEL_LENGTH = 2000;

const DECISION_NAMES = new Map<string, DecisionType>([
  ["approve", "approve"],
  ["edit", "edit"],
  ["modify", "edit"],
  ["reject", "reject"],
  ["answer", "answer"],
  ["requeue", "requeue"],
]);

const labelled = record(
  { id: id("What the agent gets back."), label: id("What the operator reads.", MAX_LABEL_LENGTH) },
  { also: { id: ["value"], label: ["text", "title", "name", "description"] } },
);

const idFor = (label: string) => (label.length <= MAX_ID_LENGTH ? label : digest(label).slice(-16));

const option: Field<Option | null> = {
  schema: z.union([z.string().max(MAX_LABEL_LENGTH), labelled.schema]),
  expected: `text of at most ${MAX_LABEL_LENGTH} characters, or {id, label}`,
  absent: null,
  read(posted, pointer, findings) {
    const [normalised, given] = isObject(posted)
      ? labelled.readObject(posted, pointer, findings)
      : [posted, { id: null, label: scalarText(posted) }];
    const label = given.label ?? given.id;
    if (!label?.trim() || label.length > MAX_LABEL_LENGTH) return undefined;
    return [normalised, { id: given.id ?? idFor(label), label }];
  },
};

export function options(description: string): Field<Option[]> {
  const field = list(option, description, MAX_OPTIONS);
  return {
    ...field,
    expected: `${field.expected}, no two with the same id`,
    read(posted, pointer, findings) {
      const read = field.read(posted, pointer, findings);
      const labels = new Map(read?.[1].map(({ id, label }) => [id, label]));
      return read?.[1].every(({ id, label }) => labels.get(id) === label) ? read : undefined;
    },
  };
}

export interface Offer {
  decisions: DecisionType[];
  alternatives: Option[];
}

/** What an operator may do: the kind's decisions as far as `decision_options` leaves them, and the alternatives. */
export function offerOf(possible: readonly DecisionType[], listed: Option[], candidates: Option[] = []): Offer {
  const named = listed.flatMap((entry) => DECISION_NAMES.get(wordOf(entry.id)) ?? []);
  const proposed = [...candidates, ...listed.filter((entry) => !DECISION_NAMES.has(wordOf(entry.id)))];
  const alternatives = possible.includes("answer")
    ? proposed.filter((entry, index) => proposed.findIndex(({ id }) => id === entry.id) === index)
    : [];
  const kept = possible.filter(
    (type) => type === "reject" || named.includes(type) || (type === "answer" && alternatives.length > 0),
  );
  // Where there is nothing to approve, a list that left only `reject` would halt a task for ever.
  const limited = named.length > 0 && (kept.length > 1 || possible.includes("approve"));
  return { decisions: limited ? kept : [...possible], alternatives };
}
