import type { ReactNode } from "react";
import { StaleFields } from "@/components/labels/stale-fields";
import { Callout } from "@/components/ui/callout";
import { Fact, Facts } from "@/components/ui/facts";
import { Section } from "@/components/ui/section";
import type { AuditRow } from "@/lib/audit/types";
import { toPointer } from "@/lib/base/json/pointer";
import { labelOf } from "@/lib/base/text";
import type { Change } from "@/lib/reviews/types";
import { IdFact } from "./id-fact";
import type { Medium } from "./medium";

/** Shown above, as the row's review. */
const SUBJECT = ["number", "agent", "tool"];
const TIMES = ["deadline", "was_due", "until", "resumed_at"];
const LABELS = new Map(Object.entries({ hint: "Ends in", was: "Status before", code: "Error code", detail: "Reason" }));

function toChange(path: string[], { was, now }: { was: string | null; now: string | null }): Change {
  const side = (text: string | null) => (text === null ? null : JSON.stringify(text));
  return { pointer: toPointer(path), before: side(was), after: side(now) };
}

function Datum({ name, value, medium }: { name: string; value: unknown; medium: Medium }) {
  const { TextFact, Time } = medium;
  const label = LABELS.get(name) ?? labelOf(name);
  if (value === null || value === undefined) return null;
  if (typeof value === "boolean") return <Fact label={label}>{value ? "Yes" : "No"}</Fact>;
  const text = typeof value === "string" ? value : JSON.stringify(value);
  if (/digest|checksum/.test(name)) return <IdFact label={label} text={text} />;
  if (!TIMES.includes(name)) return <TextFact label={label} text={text} />;
  return (
    <Fact label={label}>
      <Time at={text} />
    </Fact>
  );
}

function contentOf(row: AuditRow, medium: Medium): ReactNode {
  const { Changes, TextFact } = medium;
  if (row.action === "audit.damaged") {
    return (
      <>
        <Callout tone="danger" title="This row is damaged">
          It is not as Holdshort writes it, so none of it can be relied on. Verify the history to learn what else
          changed.
        </Callout>
        <Facts>
          <TextFact label="Damaged columns" text={row.data.damaged_columns.join(", ")} />
          <TextFact label="Stored action" text={row.data.stored_action} />
          <TextFact label="Stored actor type" text={row.data.stored_actor_type} />
          <TextFact label="Stored data" text={row.data.stored_data} />
        </Facts>
      </>
    );
  }
  if (row.action === "review.approval_voided") return <StaleFields fields={row.data.stale} />;
  if (row.action === "review.revoked" && row.data.undone) {
    const { undone, was, decision, note, version, arguments_digest, moved_to } = row.data;
    return (
      <>
        <Changes changes={undone} />
        <Facts>
          {Object.entries({ was, decision, note, version, arguments_digest, moved_to }).map(([name, value]) => (
            <Datum key={name} name={name} value={value} medium={medium} />
          ))}
        </Facts>
      </>
    );
  }
  if (row.action === "review.reopened") {
    return (
      <>
        {row.data.stale.length > 0 && <StaleFields fields={row.data.stale} />}
        <Facts>
          {row.data.restored && <Fact label="Status in the backup">{row.data.restored.was}</Fact>}
          <TextFact label="Reason" text={row.data.uncollected} />
          <TextFact label="Moved to queue" text={row.data.moved_to} />
          <Fact label="Version">{row.data.version}</Fact>
        </Facts>
      </>
    );
  }
  if (row.action === "tools.registered") {
    const { count, added, removed, changed } = row.data;
    const describe = ({ name, version, risk }: (typeof added)[number]) =>
      [name, version && `version ${version}`, risk && `${risk} risk`].filter(Boolean).join(", ");
    return (
      <>
        <Facts>
          <Fact label="Tools now">{count}</Fact>
          <TextFact label="Added" text={added.map(describe).join("\n")} />
          <TextFact label="Removed" text={removed.join("\n")} />
        </Facts>
        {changed.length > 0 && <Changes changes={changed.map((one) => toChange([one.tool, one.field], one))} />}
      </>
    );
  }
  if (row.action === "policy.applied") {
    const { version, digest, rules, queues, renamed } = row.data;
    return (
      <Facts>
        <Fact label="Version">{version}</Fact>
        {Object.entries({ Rules: rules, Queues: queues }).flatMap(([noun, names]) =>
          (["added", "changed", "removed"] as const).map((how) => (
            <TextFact key={noun + how} label={`${noun} ${how}`} text={names[how].join("\n")} />
          )),
        )}
        <TextFact label="Queues renamed" text={renamed?.map(({ from, to }) => `${from} to ${to}`).join("\n")} />
        <Fact label="Rules reordered">{rules.reordered && "Yes"}</Fact>
        <IdFact label="Digest" text={digest} />
      </Facts>
    );
  }
  const data = Object.entries(row.data).filter(
    ([name]) => name !== "erased" && (row.review_id === null || !SUBJECT.includes(name)),
  );
  if (data.every(([, value]) => value === null)) return <p className="text-muted">Nothing more was recorded.</p>;
  return (
    <Facts>
      {data.map(([name, value]) => (
        <Datum key={name} name={name} value={value} medium={medium} />
      ))}
    </Facts>
  );
}

/** The data of any row that is not a decision. */
export function RecordedData({ row, medium }: { row: AuditRow; medium: Medium }) {
  return <Section title="What was recorded">{contentOf(row, medium)}</Section>;
}
