import { Callout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code-block";
import { Section } from "@/components/ui/section";
import type { Fault, VerifyLine } from "@/lib/audit/chain/types";
import { formatCount } from "@/lib/base/text";
import { auditHref } from "./filters";

/** Each row that the message names is a link, unless it is the one that is gone. */
function FaultMessage({ fault }: { fault: Fault }) {
  return fault.message.split(/\b(row -?\d+)/i).map((piece, place) => {
    const id = /^row (-?\d+)$/i.exec(piece)?.[1];
    if (!id || (fault.kind === "removed" && fault.audit_id === Number(id))) return piece;
    return (
      <a key={place} href={auditHref({ row: id })} className="link">
        {piece}
      </a>
    );
  });
}

export function VerificationResult({ line }: { line: VerifyLine }) {
  if ("error" in line)
    return (
      <Callout role="alert" tone="warning" title="Nothing was verified">
        {line.error}
      </Callout>
    );

  if ("checked" in line)
    return (
      <label className="block space-y-1 text-xs text-muted">
        <span>
          {line.total ? `Checked ${formatCount(line.checked)} of ${formatCount(line.total)} rows` : "Starting"}
        </span>
        <progress className="block h-2 w-full" value={line.checked} max={line.total || 1} />
      </label>
    );

  if (!line.ok)
    return (
      <Callout role="alert" tone="danger" title="The history does not verify">
        <ol className="space-y-1.5">
          {line.faults.map((fault) => (
            <li key={`${fault.kind} ${fault.audit_id} ${fault.position}`}>
              <FaultMessage fault={fault} />
            </li>
          ))}
        </ol>
      </Callout>
    );

  if (!line.head) return <Callout role="status" tone="warning" title="No row has been sealed" />;
  return (
    <>
      <Callout role="status" tone="success" title="The history is whole">
        {line.rows === 1 ? "Its one row is as it was" : `All ${formatCount(line.rows)} rows are as they were`} sealed.
      </Callout>
      <Section level={3} title="Public key" description="An export of the chain verifies offline against it.">
        <CodeBlock code={line.head.public_key} copyLabel="Copy the public key" />
      </Section>
    </>
  );
}
