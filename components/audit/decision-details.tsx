import type { ReactNode } from "react";
import { argumentNames } from "@/components/labels/grant-words";
import { Fact, Facts } from "@/components/ui/facts";
import { Section } from "@/components/ui/section";
import type { DecisionData } from "@/lib/audit/types";
import { plural } from "@/lib/base/text";
import { IdFact } from "./id-fact";
import type { Medium } from "./medium";

export function WhatTheySaw({ data, call, medium }: { data: DecisionData; call: ReactNode; medium: Medium }) {
  const { TextFact } = medium;
  const { summary } = data;
  return (
    <Section title="What they saw">
      {call}
      <Facts>
        <TextFact label="Title" text={data.title} />
        <TextFact
          label={summary.source === "model" ? `Summary by ${summary.model}` : "Summary"}
          text={data.bulk ? null : summary.text}
        />
        <TextFact
          label={data.preview?.outdated ? "Preview, out of date" : "Preview"}
          text={data.preview?.text ?? null}
        />
        <Fact label="Version">{data.version}</Fact>
        <Fact label="Risk">{data.risk}</Fact>
        <TextFact label="Queue" text={data.queue} />
        <TextFact label="Rule" text={data.rule} />
        <Fact label="Policy version">{data.policy_version}</Fact>
        <IdFact label="Payload checksum" text={data.checksum} />
        <IdFact label="Arguments digest" text={data.seen_arguments_digest} />
      </Facts>
    </Section>
  );
}

export function WhatChanged({ data, medium }: { data: DecisionData & { erased?: true }; medium: Medium }) {
  const { Changes, TextFact } = medium;
  const edited = data.arguments_digest !== data.seen_arguments_digest;
  const { approvals } = data;
  const tally = approvals && approvals.needed > 1 ? `${approvals.have} of ${approvals.needed}` : null;
  const { granted } = data;
  const grant =
    granted &&
    `Up to ${plural(granted.calls, "call")} until ${granted.until}, with the same arguments${granted.vary.length ? ` but for ${argumentNames(granted.vary)}` : ""}`;
  const added =
    tally || grant || data.grant || data.option || data.answer || data.context || data.to_agent || data.note;
  return (
    <Section title="What changed">
      {data.changes.length > 0 && <Changes changes={data.changes} />}
      {edited || added ? (
        <Facts>
          <TextFact label="Approvals" text={tally} />
          <TextFact label="Granted" text={grant ?? null} />
          <TextFact label="On a grant of" text={data.grant?.by ?? null} />
          <IdFact label="Grant" text={(granted ?? data.grant)?.id ?? null} />
          <TextFact label="Moved to queue" text={data.moved_to} />
          <TextFact label="Chosen option" text={data.option?.label ?? null} />
          <TextFact label="Answer" text={data.answer} />
          <TextFact label="New context" text={data.context} />
          <TextFact label="Handed to" text={data.to_agent} />
          <TextFact label="Note" text={data.note} />
          <IdFact label="New digest" text={edited ? data.arguments_digest : null} />
        </Facts>
      ) : (
        <p className="text-muted">{data.erased ? "Nothing was edited." : "Nothing was edited or added."}</p>
      )}
    </Section>
  );
}
