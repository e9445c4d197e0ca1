import { CodeBlock } from "@/components/ui/code-block";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import type { VerifyLine } from "@/lib/audit/chain/types";
import { formatCount } from "@/lib/text";

export function VerificationResult({ line }: { line: VerifyLine }) {
  if ("error" in line)
    return (
      <Notice role="alert" tone="warning" title="Nothing was verified">
        {line.error}
      </Notice>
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
      <Notice role="alert" tone="danger" title="The history does not verify">
        <ol className="space-y-1.5">
          {line.faults.map(({ kind, audit_id, position, message }) => (
            <li key={`${kind} ${audit_id} ${position}`}>{message}</li>
          ))}
        </ol>
      </Notice>
    );

  if (!line.head) return <Notice role="status" tone="warning" title="No row has been sealed" />;
  return (
    <>
      <Notice role="status" tone="success" title="The history is whole">
        {line.rows === 1 ? "Its one row is as it was" : `All ${formatCount(line.rows)} rows are as they were`} sealed.
      </Notice>
      <Section level={3} title="Public key" description="An export of the chain verifies offline against it.">
        <CodeBlock code={line.head.public_key} copyLabel="Copy the public key" />
      </Section>
    </>
  );
}
