import { FlaskConical } from "lucide-react";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { toast } from "sonner";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { TabLink, Tabs } from "@/components/ui/tabs";
import type { User } from "@/lib/accounts/types";
import { DEFAULT_QUEUE, MANAGERS_QUEUE } from "@/lib/base/actors";
import type { PolicyIssue, PolicyVersion } from "@/lib/policy/types";
import { DryRunDialog } from "./dry-run-dialog";
import type { Edit } from "./edits";
import { ExampleList } from "./example-list";
import { Faults } from "./faults";
import { History } from "./history";
import { outlineOf } from "./outline";
import { QueueList } from "./queue-list";
import { RuleList } from "./rule-list";
import { addSuggestion } from "./suggestion";
import { TestList } from "./test-list";
import { useDryRun } from "./use-dry-run";
import { useTestFromLink } from "./use-test-from-link";
import { useWorkingCopy } from "./use-working-copy";
import { selectLine, YamlEditor } from "./yaml-editor";

const TABS = ["rules", "yaml", "history"] as const;
const TAB_NAMES = { rules: "Rules", yaml: "YAML", history: "History" };

interface PolicyEditorProps {
  userId: string;
  inForce: PolicyVersion;
  users: User[];
  agents: string[];
}

export function PolicyEditor({ userId, inForce, users, agents }: PolicyEditorProps) {
  const [tab, setTab] = useQueryState("tab", parseAsStringLiteral(TABS).withDefault("rules"));
  const [suggestion, setSuggestion] = useQueryState("suggest");
  const copy = useWorkingCopy(userId, inForce);
  const dryRun = useDryRun(copy.source);
  const outline = useMemo(() => outlineOf(copy.source), [copy.source]);
  const [openRule, setOpenRule] = useState<number | null>(null);
  /** The version that is about to take the working copy's place. */
  const [loading, setLoading] = useState<PolicyVersion | null>(null);
  /** The working copy takes no edits meanwhile, since the suggestion's place is worked out for this text. */
  const [placing, setPlacing] = useState(false);
  const yaml = useRef<HTMLTextAreaElement>(null);
  const { issues } = dryRun;
  const onEdit = (edit: Edit) => copy.write(edit(copy.source));

  const suggest = useEffectEvent(async (json: string) => {
    setPlacing(true);
    const added = await addSuggestion(copy.source, json);
    setPlacing(false);
    void setSuggestion(null);
    if ("problem" in added) return dryRun.setProblem(added.problem);
    copy.write(added.source);
    setOpenRule(null);
    void dryRun.start(added);
  });
  useEffect(() => {
    if (suggestion !== null) void suggest(suggestion);
  }, [suggestion]);

  const addsTest = useTestFromLink(outline, onEdit, dryRun.setProblem);

  const isEmpty = outline !== null && outline.rules.length + outline.queues.length + outline.tests.length === 0;
  function startFrom(source: string) {
    copy.write(source);
    setOpenRule(null);
  }

  function load({ version, source }: PolicyVersion) {
    copy.write(source, inForce.version);
    setLoading(null);
    setOpenRule(null);
    dryRun.setProblem(null);
    if (version === inForce.version) return;
    void setTab("rules");
    toast(`Version ${version} is now your working copy.`);
  }

  /** Goes to the fault's field if the form has one for it, and otherwise to its line. */
  function show({ pointer, line }: PolicyIssue) {
    const rule = /^\/rules\/(\d+)/.exec(pointer)?.[1];
    if (tab === "rules" && outline && rule) {
      flushSync(() => setOpenRule(Number(rule)));
      const field = document.querySelector<HTMLElement>(
        "[aria-label=Rules] :is([aria-invalid=true], fieldset:has(> [role=alert]) input)",
      );
      if (field) return field.focus();
    }
    void setTab("yaml").then(() => requestAnimationFrame(() => yaml.current && selectLine(yaml.current, line)));
  }

  return (
    <div inert={placing || addsTest} aria-busy={placing || addsTest} className="space-y-5 aria-busy:opacity-60">
      <div className="sticky top-0 z-10 -mt-3 flex min-h-12 flex-wrap items-center gap-x-3 gap-y-2 bg-surface py-2">
        <Tabs label="Policy" className="mr-auto">
          {TABS.map((name) => (
            <TabLink
              key={name}
              href={`/settings/policy?tab=${name}`}
              current={name === tab}
              onClick={(event) => {
                event.preventDefault();
                void setTab(name);
              }}
            >
              {TAB_NAMES[name]}
            </TabLink>
          ))}
        </Tabs>
        <span role="status" className="flex items-center gap-2 text-xs text-muted">
          {inForce.version ? `Version ${inForce.version} is in force` : "No policy yet"}
          {copy.changed && <Badge tone="warning">Changes not applied</Badge>}
        </span>
        {copy.changed && (
          <div className="flex gap-2 max-sm:w-full max-sm:*:flex-auto">
            <Button onClick={() => setLoading(inForce)}>Discard</Button>
            <Button variant="primary" pending={dryRun.pending} onClick={() => dryRun.start()}>
              {!dryRun.pending && <FlaskConical aria-hidden />}
              Dry run and apply…
            </Button>
          </div>
        )}
      </div>
      {issues.length > 0 && <Faults key={dryRun.refusals} issues={issues} outline={outline} onShow={show} />}
      {dryRun.problem && (
        <Callout tone="danger" role="alert">
          {dryRun.problem}
        </Callout>
      )}
      {copy.changed && copy.basedOn !== inForce.version && (
        <Callout tone="warning">
          {inForce.applied_by?.name} applied version {inForce.version} after you began this working copy. The history
          shows what they changed.
        </Callout>
      )}
      {!copy.saved && (
        <Callout tone="warning">This browser cannot store the working copy, so a reload would lose it.</Callout>
      )}

      {tab === "rules" && outline && (
        <div className="space-y-8">
          {isEmpty && <ExampleList onChoose={startFrom} />}
          <RuleList
            rules={outline.rules}
            queues={[...new Set([MANAGERS_QUEUE, ...outline.queues.map(({ name }) => name)])].filter(
              (name) => name && name !== DEFAULT_QUEUE,
            )}
            agents={agents}
            issues={issues}
            open={openRule}
            onOpen={setOpenRule}
            onEdit={onEdit}
          />
          <QueueList
            queues={outline.queues}
            inForce={inForce.document.queues.map(({ name }) => name)}
            users={users}
            issues={issues}
            onEdit={onEdit}
          />
          <TestList tests={outline.tests} issues={issues} onEdit={onEdit} />
          {!isEmpty && <ExampleList replaces onChoose={startFrom} />}
        </div>
      )}
      {tab === "rules" && !outline && (
        <Callout
          tone="warning"
          title="The working copy cannot be shown as rules"
          action={
            <Button size="sm" onClick={() => setTab("yaml")}>
              Open the YAML
            </Button>
          }
        >
          Its text is not a policy yet. A dry run names the line.
        </Callout>
      )}
      {tab === "yaml" && <YamlEditor ref={yaml} source={copy.source} issues={issues} onChange={copy.write} />}
      {tab === "history" && <History inForce={inForce.version} onRestore={copy.changed ? setLoading : load} />}

      {dryRun.trial && (
        <DryRunDialog
          trial={dryRun.trial}
          inForce={inForce}
          basedOn={copy.basedOn}
          onClose={dryRun.close}
          onApplied={(version) => {
            // What was typed while the dry run was on its way has not been applied.
            if (copy.source === dryRun.trial?.source) copy.discard();
            else copy.write(copy.source, version);
            dryRun.close();
            setOpenRule(null);
            toast(`Version ${version} is in force.`);
          }}
        />
      )}
      {loading && (
        <ConfirmDialog
          open
          danger
          onOpenChange={() => setLoading(null)}
          title={
            loading === inForce
              ? "Discard your working copy?"
              : `Replace your working copy with version ${loading.version}?`
          }
          description="What you have changed is lost. The policy in force stays as it is."
          confirmLabel={loading === inForce ? "Discard working copy" : "Replace working copy"}
          onConfirm={() => load(loading)}
        />
      )}
    </div>
  );
}
