import type { JsonObject } from "@/lib/base/json/value";
import { truncate } from "@/lib/base/text";
import { Findings } from "@/lib/payloads/fields/findings";
import { data, text, type ValueOf } from "@/lib/payloads/fields/read-fields";
import { list, record } from "@/lib/payloads/fields/structures";
import { inWords, oneLine } from "@/lib/payloads/fields/wording";

const label = text("What it is.");

/** What a call would do, as its tool's code describes it. It is read leniently, since nothing runs by it. */
export const preview = record(
  {
    title: text("The effect in one line."),
    facts: list(record({ label, value: data("Its value.") }, { short: "value" }), "What the decision rests on."),
    changes: list(
      record({ label, before: data("Its value now."), after: data("Its value after the call.") }),
      "What the call would change.",
    ),
    diff: text("A unified diff."),
    links: list(
      record({ label, url: text("An http or https address. Holdshort never fetches it.") }, { short: "url" }),
      "Where to read more.",
    ),
  },
  { short: "title" },
);
export type Preview = ValueOf<typeof preview>;

export const previewIn = (payload: JsonObject): Preview =>
  preview.read(payload.get("preview") ?? null, "", new Findings())?.[1] ?? preview.absent;

const MAX_LINES = 100;
const MAX_LINE_LENGTH = 500;
const MAX_TEXT_LENGTH = 8000;

/** A preview as plain lines, or null if it is empty. A cut is marked. */
export function previewText({ title, facts, changes, diff, links }: Preview): string | null {
  const labelled = (name: string | null, value: string) => (name ? `${name}: ${value}` : value);
  const side = (value: string | null) => inWords(value) ?? "(none)";
  const lines = [
    ...(title ? [title] : []),
    ...facts.map((fact) => labelled(fact.label, side(fact.value))),
    ...changes.map((change) => labelled(change.label, `${side(change.before)} → ${side(change.after)}`)),
    ...links.map((link) => labelled(link.label, link.url ?? "")),
  ];
  const shown = lines.slice(0, MAX_LINES).map((line) => oneLine(line, MAX_LINE_LENGTH));
  const all = [...shown, ...(lines.length > MAX_LINES ? ["…"] : []), ...(diff ? [diff] : [])];
  return all.length ? truncate(all.join("\n"), MAX_TEXT_LENGTH) : null;
}
