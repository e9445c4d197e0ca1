import Link from "next/link";
import type { ReactNode } from "react";
import { describeEvent } from "@/components/audit/describe-event";
import { auditHref } from "@/components/audit/filters";
import { StaleFields } from "@/components/labels/stale-fields";
import { cn } from "@/components/ui/cn";
import { Fact, Facts } from "@/components/ui/facts";
import { Section } from "@/components/ui/section";
import { Time } from "@/components/ui/time";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import { Changes } from "@/components/values/changes";
import { JsonValue } from "@/components/values/json-value";
import { TextFact } from "@/components/values/text-fact";
import { useWorkspace } from "@/components/workspace/workspace";
import { type AuditRow, UNKNOWN_TIME } from "@/lib/audit/types";
import { readsHistoryOf } from "@/lib/base/permissions";
import type { Outcome, ReviewState } from "@/lib/reviews/types";

const CARD =
  "rounded-lg border bg-canvas px-3 py-2 max-sm:grid-cols-1 max-sm:gap-y-0.5 sm:grid-cols-[5.5rem_minmax(0,1fr)] empty:hidden";

function Details({ row, outcome }: { row: AuditRow; outcome: Outcome | null }) {
  switch (row.action) {
    case "review.approved":
    case "review.edited":
    case "review.rejected":
    case "review.answered":
    case "review.requeued":
      return (
        <>
          <Facts className={CARD}>
            <TextFact label="Choice" text={row.data.option?.label} />
            <TextFact label="Answer" text={row.data.answer} />
            <TextFact label="New context" text={row.data.context} />
            <TextFact label="Note" text={row.data.note} />
          </Facts>
          {row.data.changes.length > 0 && <Changes changes={row.data.changes} />}
        </>
      );
    case "review.commented":
      if (row.data.erased) return <p className="text-muted">The comment has been erased.</p>;
      return <AgentText text={row.data.text} className="block rounded-lg border bg-canvas px-3 py-2" />;
    case "review.extended":
      return (
        <Facts className={CARD}>
          <Fact label="Was due">
            <Time at={row.data.was_due} format="minute" />
          </Fact>
          <Fact label="Extended to">
            <Time at={row.data.deadline} format="minute" />
          </Fact>
          <TextFact label="Note" text={row.data.note} />
        </Facts>
      );
    case "review.moved":
    case "review.halt_lifted":
      return (
        <Facts className={CARD}>
          <TextFact label="Note" text={row.data.note} />
        </Facts>
      );
    case "review.revoked":
      return (
        <>
          <Facts className={CARD}>
            <TextFact label="Note" text={row.data.note} />
          </Facts>
          {row.data.undone && <Changes changes={row.data.undone} />}
        </>
      );
    case "review.withdrawn":
      return (
        <Facts className={CARD}>
          <TextFact label="Reason" text={row.data.reason} />
        </Facts>
      );
    case "review.approval_voided":
    case "review.reopened":
      return row.data.stale.length > 0 && <StaleFields fields={row.data.stale} />;
    case "review.finished":
      return (
        <Facts className={CARD}>
          <Fact label="Result">{!row.data.settled && outcome?.result && <JsonValue json={outcome.result} />}</Fact>
          <Fact label="Error">{!row.data.settled && outcome?.error && <JsonValue json={outcome.error} />}</Fact>
          <TextFact label="Note" text={row.data.note} />
        </Facts>
      );
    default:
      return null;
  }
}

function AuditLinks({ review }: Pick<ReviewState, "review">) {
  if (!readsHistoryOf(useWorkspace().user, review.queue)) return null;
  return (
    <>
      <Link href={auditHref({ review: String(review.number) })} prefetch={false} className="link p-1 max-md:py-3">
        Audit rows
      </Link>
      <Link href={`/audit/reviews/${review.id}`} prefetch={false} className="link py-1 max-md:py-3">
        Printable record
      </Link>
    </>
  );
}

export function Timeline({ state: { timeline, review }, children }: { state: ReviewState; children?: ReactNode }) {
  return (
    <Section title="Timeline" aside={<AuditLinks review={review} />} className="border-t pt-6">
      <ol aria-label="Timeline">
        {timeline.map((row) => (
          <li key={row.id} className="group relative flex gap-3 pb-3.5 last:pb-0">
            <span className="absolute top-4.5 -bottom-0.5 left-[3.5px] w-px bg-line group-last:hidden" />
            <span
              className={cn(
                "mt-1.5 size-2 shrink-0 rounded-full border",
                row.actor.type === "user" ? "border-ink bg-ink" : "border-control",
              )}
            />
            <div className="min-w-0 flex-1 space-y-2">
              <p className="flex items-baseline justify-between gap-3">
                <span className="min-w-0">
                  <AgentLine text={row.actor.name} className="font-medium" />{" "}
                  <AgentLine text={describeEvent(row)} className="text-muted" />
                </span>
                {row.at !== UNKNOWN_TIME && <Time at={row.at} className="shrink-0 text-xs text-muted" />}
              </p>
              <Details row={row} outcome={review.outcome} />
            </div>
          </li>
        ))}
      </ol>
      {children}
    </Section>
  );
}
