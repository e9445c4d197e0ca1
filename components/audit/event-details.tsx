import Link from "next/link";
import { Fact, Facts } from "@/components/ui/facts";
import { Section } from "@/components/ui/section";
import { TextFact } from "@/components/values/text-fact";
import { isDecision, UNKNOWN_TIME } from "@/lib/audit/types";
import type { ActorType } from "@/lib/base/actors";
import type { TitledRow } from "@/lib/history/types";
import { auditHref } from "./filters";
import { IdFact } from "./id-fact";
import { SCREEN } from "./medium";
import { RowData } from "./row-data";
import { SeenCall } from "./seen-call";

const ACTORS: Record<ActorType, string> = {
  user: "Person",
  agent: "Agent",
  policy: "Policy rule",
  timeout: "By",
  command: "By",
  system: "By",
};
const VIA_NAMES = { web: "Browser", api: "API", slack: "Slack" };

function Shortcut({ href, children }: { href: string; children: string }) {
  return (
    <Link href={href} prefetch={false} className="py-1 font-medium underline underline-offset-2 max-md:py-2">
      {children}
    </Link>
  );
}

export function EventDetails({ row }: { row: TitledRow }) {
  const decision = isDecision(row) ? row.data : null;
  const number = row.subject?.number;
  return (
    <div className="grid gap-x-6 gap-y-5 border-t bg-canvas px-3 py-4 md:px-10 lg:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]">
      <Section title={decision ? "Who decided" : "Who acted"}>
        <Facts className="lg:grid-cols-[5.25rem_minmax(0,1fr)]">
          <TextFact label={ACTORS[row.actor.type]} text={row.actor.name} />
          <Fact label="Role">{decision?.role}</Fact>
          <Fact label="Through">{decision?.channel && VIA_NAMES[decision.channel]}</Fact>
          <Fact label="Confirmed">{decision?.confirmed && "Yes"}</Fact>
          <TextFact label="Passkey" text={decision?.passkey?.name ?? null} />
          <Fact label="In bulk">{decision?.bulk && "Yes"}</Fact>
          <Fact label="Action">
            <code className="text-xs/5">{row.action}</code>
          </Fact>
          <Fact label="Time in UTC">{row.at !== UNKNOWN_TIME && <code className="text-xs/5">{row.at}</code>}</Fact>
          <Fact label="Row">{row.id}</Fact>
          <IdFact label="Review id" text={row.review_id} />
        </Facts>
        <div className="flex flex-wrap gap-x-4 text-xs">
          {number !== undefined && (
            <>
              <Shortcut href={`/reviews/${row.review_id}`}>{`Open review #${number}`}</Shortcut>
              <Shortcut href={`/audit/reviews/${row.review_id}`}>Printable record</Shortcut>
              <Shortcut href={auditHref({ review: String(number) })}>All rows of this review</Shortcut>
            </>
          )}
          <Shortcut href={auditHref({ actor: row.actor.name })}>All rows by this actor</Shortcut>
        </div>
      </Section>
      <div className="min-w-0 space-y-5">
        <RowData row={row} medium={SCREEN} call={isDecision(row) && <SeenCall row={row} />} />
      </div>
    </div>
  );
}
