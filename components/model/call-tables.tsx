import Link from "next/link";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/section";
import { Table, Td, Th } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { formatCount } from "@/lib/base/text";
import type { RecordedCall, Validity } from "@/lib/model/types";
import { formatMs, PURPOSES, RESULTS } from "./words";

const FIGURE = "text-right tabular-nums";

const share = (part: number, whole: number) => (whole ? `${Math.round((100 * part) / whole)}%` : "–");

export function ValidityRates({ rows }: { rows: Validity[] }) {
  return (
    <Section title="Validity" description="This model, over the last 7 days.">
      <Table label="Validity" className="whitespace-nowrap">
        <thead>
          <tr>
            <Th>Purpose</Th>
            {["Asked", "Valid at once", "Valid after repair", "No reply", "Median time"].map((heading) => (
              <Th key={heading} className={FIGURE}>
                {heading}
              </Th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ purpose, asked, validAtOnce, repaired, unanswered, medianMs }) => (
            <tr key={purpose}>
              <Td>{PURPOSES[purpose]}</Td>
              <Td className={FIGURE}>{formatCount(asked)}</Td>
              <Td className={FIGURE}>{share(validAtOnce, asked)}</Td>
              <Td className={FIGURE}>{share(validAtOnce + repaired, asked)}</Td>
              <Td className={FIGURE}>{share(unanswered, asked)}</Td>
              <Td className={FIGURE}>{formatMs(medianMs)}</Td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}

function CallRow({ call }: { call: RecordedCall }) {
  const { label, tone } = RESULTS[call.result];
  return (
    <tr>
      <Td className="text-muted">
        <Time at={call.at} />
      </Td>
      <Td>
        {PURPOSES[call.purpose]}{" "}
        {call.review && (
          <Link href={`/reviews/${call.review.id}`} prefetch={false} className="link">
            #{call.review.number}
          </Link>
        )}
        {call.attempt > 1 && <span className="text-muted"> repair</span>}
      </Td>
      <Td>
        <Badge tone={tone}>{label}</Badge>
      </Td>
      <Td className="font-mono text-xs text-muted">{call.model}</Td>
      <Td className="font-mono text-xs text-muted">
        {call.prompt} v{call.promptVersion}
      </Td>
      <Td className={FIGURE}>{formatCount(call.inputTokens)}</Td>
      <Td className={FIGURE}>{formatCount(call.outputTokens)}</Td>
      <Td className={FIGURE}>{formatMs(call.ms)}</Td>
    </tr>
  );
}

export function RecentCalls({ calls }: { calls: RecordedCall[] }) {
  return (
    <Section title="Recent calls">
      {calls.length === 0 ? (
        <p className="text-muted">None yet. The next review that waits for a person makes one.</p>
      ) : (
        <Table label="Recent calls" className="whitespace-nowrap">
          <thead>
            <tr>
              <Th>When</Th>
              <Th>For</Th>
              <Th>Result</Th>
              <Th>Model</Th>
              <Th>Prompt</Th>
              <Th className={FIGURE}>Tokens in</Th>
              <Th className={FIGURE}>Tokens out</Th>
              <Th className={FIGURE}>Time</Th>
            </tr>
          </thead>
          <tbody>
            {calls.map((call) => (
              <CallRow key={call.id} call={call} />
            ))}
          </tbody>
        </Table>
      )}
    </Section>
  );
}
