import { useRouter } from "next/navigation";
import { useEffect, useMemo, useState } from "react";
import { useAction } from "@/components/forms/use-action";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog, DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { Section } from "@/components/ui/section";
import { Table, Td, Th } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { AgentLine } from "@/components/values/agent-text";
import { formatCount, plural } from "@/lib/base/text";
import type { DryRun, PolicyIssue, PolicyVersion } from "@/lib/policy/types";
import { applyPolicyAction } from "@/web/actions/policy";
import { Differences } from "./differences";
import { outlineOf } from "./outline";
import { SuggestedRule } from "./suggested-rule";
import { TextDiff } from "./text-diff";
import type { Trial } from "./use-dry-run";
import { placeOf } from "./words";

const isQueueChange = ({ pointer }: PolicyIssue) => /^\/queues(\/\d+\/name)?$/.test(pointer);

function Scope({ tried, since, more }: DryRun) {
  if (!since) return "There are no past reviews to try it on. Nothing is applied yet.";
  return (
    <>
      Compared with the policy in force on{" "}
      {more ? `the latest ${formatCount(tried)} reviews` : plural(tried, "past review")}, back to{" "}
      <Time at={since} format="minute" />. Nothing is applied yet.
    </>
  );
}

function Catches({ rules }: DryRun) {
  return (
    <Table label="What each rule caught">
      <thead>
        <tr>
          <Th>Rule</Th>
          <Th className="text-right">Reviews caught</Th>
        </tr>
      </thead>
      <tbody>
        {rules.map(({ name, caught, failed, limited }) => (
          <tr key={name}>
            <Td>
              <AgentLine text={name} />
              {caught === 0 && (
                <span className="block text-xs text-muted">
                  Nothing like it has come, or an earlier rule takes it first.
                </span>
              )}
              {limited && (
                <span className="block text-xs text-muted">Its limits would have had no room for {limited} more.</span>
              )}
              {failed > 0 && (
                <span className="block text-xs text-warning">
                  Its condition failed on {failed}, which a person would decide.
                </span>
              )}
            </Td>
            <Td className="text-right tabular-nums">{caught}</Td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

interface DryRunDialogProps {
  trial: Trial;
  inForce: PolicyVersion;
  basedOn: number;
  onApplied: (version: number) => void;
  onClose: () => void;
}

/** The only way to apply a policy from the browser. */
export function DryRunDialog({
  trial: { source, result, suggested },
  inForce,
  basedOn,
  onApplied,
  onClose,
}: DryRunDialogProps) {
  const router = useRouter();
  const { run, pending, failure } = useAction();
  /** The newest version that the admin has agreed to replace. */
  const [replaces, setReplaces] = useState(basedOn);
  const outline = useMemo(() => outlineOf(source), [source]);
  const { differences, tried } = result;
  const queueChanges = result.warnings.filter(isQueueChange);
  const warnings = result.warnings.filter((warning) => !isQueueChange(warning) && !warning.standing);
  const standing = result.warnings.filter((warning) => warning.standing);
  const describe = (warning: PolicyIssue) => (
    <p key={warning.pointer + warning.detail}>
      {placeOf(warning, outline)}: {warning.detail}.
    </p>
  );
  const overruled = differences.overruled.count > 0;
  const overtaken = basedOn !== inForce.version;

  useEffect(() => {
    if (failure?.code === "version_conflict") router.refresh();
  }, [failure, router]);

  return (
    <Dialog
      open
      busy={pending}
      onOpenChange={onClose}
      title="Dry run"
      description={<Scope {...result} />}
      className="max-w-2xl sm:-mt-[8vh]"
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the first focus, so that no key press applies the policy unread */}
      <div tabIndex={0} className="flex flex-col gap-3 outline-none">
        {suggested && <SuggestedRule suggested={suggested} result={result} />}
        {queueChanges.map(({ detail }) => (
          <Callout key={detail} tone="warning">
            {detail}.
          </Callout>
        ))}
        {tried > 0 && !overruled && (
          <Callout tone="success">
            {Object.values(differences).some(({ count }) => count > 0)
              ? "It lets nothing pass that a person rejected, edited or answered, beyond what passes today."
              : "Each of them would get the same effect, queue, risk and approvals as it would today."}
          </Callout>
        )}
        <Differences differences={differences} />
        {warnings.length > 0 && (
          <Callout tone="warning" title={plural(warnings.length, "warning")}>
            {warnings.map(describe)}
          </Callout>
        )}
        {standing.length > 0 && (
          <details className="space-y-1.5 text-muted">
            <summary>{plural(standing.length, "warning")} that the policy in force has too</summary>
            {standing.map(describe)}
          </details>
        )}
        {result.tests > 0 && <p className="text-muted">It passes its {plural(result.tests, "test")}.</p>}
        {tried > 0 && result.rules.length > 0 && <Catches {...result} />}
        <Section
          level={3}
          title={inForce.version ? `Changes from version ${inForce.version}` : "Changes"}
          className="pt-1"
        >
          <TextDiff before={inForce.source} after={source} />
        </Section>
      </div>
      <div className="sticky -bottom-3 -mx-5 -mb-5 space-y-2 rounded-b-xl border-t bg-surface px-5 pt-2 pb-3">
        {overtaken && !pending && (
          <Callout
            tone="warning"
            role="alert"
            title={`${inForce.applied_by?.name} applied version ${inForce.version} after you began`}
          >
            <p>Your working copy is kept. The changes above now include what it would undo.</p>
            <Checkbox
              label={`Replace version ${inForce.version} with my working copy`}
              checked={replaces === inForce.version}
              onChange={({ target }) => setReplaces(target.checked ? inForce.version : basedOn)}
            />
          </Callout>
        )}
        {failure && !(overtaken && failure.code === "version_conflict") && (
          <Callout tone="danger" role="alert">
            {failure.message} Your working copy is kept.
          </Callout>
        )}
        <DialogFooter>
          <DialogCancel>Keep editing</DialogCancel>
          <Button
            variant={overruled ? "danger" : "primary"}
            pending={pending}
            disabled={replaces !== inForce.version}
            onClick={() =>
              run(
                () => applyPolicyAction(source, replaces),
                ({ version }) => onApplied(version),
              )
            }
          >
            {overruled ? "Apply anyway" : "Apply policy"}
          </Button>
        </DialogFooter>
      </div>
    </Dialog>
  );
}
