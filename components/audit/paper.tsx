import { Fact } from "@/components/ui/facts";
import { UNKNOWN_TIME } from "@/lib/audit/types";
import { escapeHidden } from "@/lib/base/hidden-characters";
import { parseStored } from "@/lib/base/json/parse";
import { formatJson } from "@/lib/base/json/stringify";
import type { Change, JsonText } from "@/lib/reviews/types";
import type { Medium } from "./medium";

/** Takes a time as Holdshort stores it, which is ISO 8601 in UTC. */
export const inUtc = (at: string): string =>
  at === UNKNOWN_TIME ? "Unknown time" : at.replace(/T(\d\d:\d\d:\d\d)\.\d+Z$/, " $1 UTC");

export function WholeJson({ json }: { json: JsonText }) {
  return (
    <pre className="rounded-lg border px-3 py-2 font-mono text-xs/5 whitespace-pre-wrap wrap-anywhere">
      {escapeHidden(formatJson(parseStored(json)))}
    </pre>
  );
}

function WholeText({ label, text }: { label: string; text: string | null | undefined }) {
  return <Fact label={label}>{text && <bdi className="whitespace-pre-wrap">{escapeHidden(text)}</bdi>}</Fact>;
}

function WholeChanges({ changes }: { changes: Change[] }) {
  return (
    <ul aria-label="Changes" className="divide-y rounded-lg border">
      {changes.map(({ pointer, before, after }) => (
        <li key={pointer} className="px-3 py-1.5 font-mono whitespace-pre-wrap wrap-anywhere">
          {escapeHidden(`${pointer}\nBefore: ${before ?? "(absent)"}\nAfter:  ${after ?? "(absent)"}`)}
        </li>
      ))}
    </ul>
  );
}

/** Nothing folds, since paper cannot be opened. Times are in UTC, since it may be read anywhere. */
export const PAPER: Medium = { TextFact: WholeText, Changes: WholeChanges, Time: ({ at }) => inUtc(at) };
