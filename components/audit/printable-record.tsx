import { endingOf } from "@/components/labels/words";
import { ButtonLink } from "@/components/ui/button";
import { Fact, Facts } from "@/components/ui/facts";
import { Page } from "@/components/ui/page";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { AgentLine } from "@/components/values/agent-text";
import { type AuditRow, type DecisionRow, isDecision } from "@/lib/audit/types";
import { plural } from "@/lib/base/text";
import type { ArgumentVersions, ReviewRecord } from "@/lib/history/types";
import type { JsonText } from "@/lib/reviews/types";
import { CallFrame, NotKept } from "./call-frame";
import { describeEvent } from "./describe-event";
import { IdFact } from "./id-fact";
import { inUtc, PAPER, WholeJson } from "./paper";
import { PrintButton } from "./print-button";
import { RowData } from "./row-data";
import "./printable-record.css";

const { TextFact } = PAPER;

function JsonSection({ title, json }: { title: string; json: JsonText | null | undefined }) {
  if (!json) return null;
  return (
    <Section title={title}>
      <WholeJson json={json} />
    </Section>
  );
}

function SeenCall({ row: { data }, versions }: { row: DecisionRow; versions: ArgumentVersions }) {
  if (data.tool === null) return null;
  const json = versions.get(data.seen_arguments_digest ?? "");
  return <CallFrame tool={data.tool}>{json ? <WholeJson json={json} /> : <NotKept />}</CallFrame>;
}

function Step({ row, versions }: { row: AuditRow; versions: ArgumentVersions }) {
  const decision = isDecision(row) ? row.data : null;
  const how = [decision?.role, decision?.channel, decision?.confirmed && "confirmed", decision?.bulk && "in bulk"];
  return (
    <li className="space-y-3 py-4">
      <div className="break-inside-avoid break-after-avoid">
        <p>
          <AgentLine text={row.actor.name} className="font-semibold" /> <AgentLine text={describeEvent(row)} />
        </p>
        <p className="text-xs/5 text-muted">
          {[inUtc(row.at), `row ${row.id}`, row.action, ...how].filter(Boolean).join(" · ")}
        </p>
      </div>
      <div className="space-y-3 border-l pl-4 text-xs/5">
        <RowData row={row} medium={PAPER} call={isDecision(row) && <SeenCall row={row} versions={versions} />} />
      </div>
    </li>
  );
}

/** Who approved this, what did they see, and what happened next: on one page that prints whole. */
export function PrintableRecord({ record, reader }: { record: ReviewRecord; reader: string }) {
  const { review, history, versions, at } = record;
  const { decision, outcome, approvals } = review;
  return (
    <Page className="max-w-3xl print:max-w-none print:p-0 print:[&_button]:hidden">
      <PageHeader
        title={`Record of review #${review.number}`}
        description={`Read by ${reader} at ${inUtc(at)}. All times are in UTC, and secrets are masked.`}
        actions={
          <div className="flex gap-2 print:hidden">
            <ButtonLink href={`/reviews/${review.id}`}>Open the review</ButtonLink>
            <PrintButton />
          </div>
        }
      />
      <Facts>
        <TextFact label="Title" text={review.title} />
        <Fact label="Kind">{review.kind.replace("_", " ")}</Fact>
        <TextFact label="Agent" text={review.agent} />
        <TextFact label="Acting for" text={review.requested_by} />
        <Fact label="Arrived">{inUtc(review.created_at)}</Fact>
        <Fact label="Status">{review.status}</Fact>
        <TextFact label="Decision" text={decision && endingOf({ ...review, status: "decided" })} />
        <TextFact
          label="Approved by"
          text={approvals.needed > 1 ? approvals.by.map(({ name }) => name).join(", ") : null}
        />
        <TextFact label="Outcome" text={outcome && `${outcome.status}, according to ${outcome.by.name}`} />
        {review.purged_at && <Fact label="Payload purged">{inUtc(review.purged_at)}</Fact>}
        <IdFact label="Review id" text={review.id} />
        <IdFact label="Correlation id" text={review.correlation_id} />
        <IdFact label="Payload checksum" text={review.checksum} />
      </Facts>
      <JsonSection title="The call's arguments, edits included" json={review.tool_call?.arguments} />
      <JsonSection title="The result" json={outcome?.result} />
      <JsonSection title="The error" json={outcome?.error} />
      <Section title="History" aside={plural(history.length, "audit row")}>
        <ol aria-label="History" className="divide-y border-y">
          {history.map((row) => (
            <Step key={row.id} row={row} versions={versions} />
          ))}
        </ol>
      </Section>
      <JsonSection title="The payload, as proposed" json={review.payload} />
    </Page>
  );
}
