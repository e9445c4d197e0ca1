import { ButtonLink } from "@/components/ui/button";
import { Fact, Facts } from "@/components/ui/facts";
import { Page } from "@/components/ui/page";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { Time } from "@/components/ui/time";
import { AgentLine } from "@/components/values/agent-text";
import { TextFact } from "@/components/values/text-fact";
import type { AuditRow, ReviewRecord } from "@/lib/audit/types";
import { escapeHidden } from "@/lib/hidden-characters";
import { parseStored } from "@/lib/json/parse";
import { formatJson } from "@/lib/json/stringify";
import type { JsonText } from "@/lib/reviews/types";
import { plural } from "@/lib/text";
import { describeEvent } from "./describe-event";
import { IdFact } from "./id-fact";
import { PrintButton } from "./print-button";
import { RowData } from "./row-data";

/** Nothing folds, since paper cannot be opened. */
function WholeJson({ title, json }: { title: string; json: JsonText | null | undefined }) {
  if (!json) return null;
  return (
    <Section title={title}>
      <pre className="rounded-lg border px-3 py-2 font-mono text-xs/5 whitespace-pre-wrap wrap-anywhere">
        {escapeHidden(formatJson(parseStored(json)))}
      </pre>
    </Section>
  );
}

function Step({ row }: { row: AuditRow }) {
  const decision = "changes" in row.data ? row.data : null;
  const how = [decision?.role, decision?.channel, decision?.confirmed && "confirmed", decision?.bulk && "in bulk"];
  return (
    <li className="break-inside-avoid space-y-3 py-4">
      <div>
        <p>
          <AgentLine text={row.actor.name} className="font-semibold" /> <AgentLine text={describeEvent(row)} />
        </p>
        <p className="text-xs/5 text-muted">
          {[row.at, `row ${row.id}`, row.action, ...how].filter(Boolean).join(" · ")}
        </p>
      </div>
      <div className="space-y-3 border-l pl-4 text-xs/5">
        <RowData row={row} />
      </div>
    </li>
  );
}

/** Who approved this, what did they see, and what happened next: on one page that prints whole. */
export function PrintableRecord({ record: { review, history, at }, reader }: { record: ReviewRecord; reader: string }) {
  const { decision, outcome, approvals } = review;
  return (
    <Page className="max-w-3xl print:max-w-none print:p-0 print:[&_button]:hidden">
      <PageHeader
        title={`Record of review #${review.number}`}
        description={`Read by ${reader} at ${at}. Secrets are masked.`}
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
        <Fact label="Arrived">
          <Time at={review.created_at} format="absolute" />
        </Fact>
        <Fact label="Status">{review.status}</Fact>
        <TextFact label="Decision" text={decision && `${decision.type}, by ${decision.by.name}`} />
        <TextFact
          label="Approved by"
          text={approvals.needed > 1 ? approvals.by.map(({ name }) => name).join(", ") : null}
        />
        <TextFact label="Outcome" text={outcome && `${outcome.status}, according to ${outcome.by.name}`} />
        {review.purged_at && (
          <Fact label="Payload purged">
            <Time at={review.purged_at} format="absolute" />
          </Fact>
        )}
        <IdFact label="Review id" text={review.id} />
        <IdFact label="Correlation id" text={review.correlation_id} />
        <IdFact label="Payload checksum" text={review.checksum} />
      </Facts>
      <WholeJson title="The call's arguments, edits included" json={review.tool_call?.arguments} />
      <WholeJson title="The result" json={outcome?.result} />
      <WholeJson title="The error" json={outcome?.error} />
      <Section title="History" aside={`${plural(history.length, "audit row")}, with times in UTC`}>
        <ol aria-label="History" className="divide-y border-y">
          {history.map((row) => (
            <Step key={row.id} row={row} />
          ))}
        </ol>
      </Section>
      <WholeJson title="The payload, as proposed" json={review.payload} />
    </Page>
  );
}
