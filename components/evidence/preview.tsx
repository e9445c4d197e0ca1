import { List } from "@/components/kinds/lists";
import { anyFilled, Value } from "@/components/kinds/parts";
import { Badge } from "@/components/ui/badge";
import { Callout } from "@/components/ui/callout";
import { cn } from "@/components/ui/cn";
import { Section } from "@/components/ui/section";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import { SafeLink } from "@/components/values/safe-link";
import { TextBlock } from "@/components/values/text-block";
import type { CheckpointContent, Preview } from "@/lib/payloads/types";

const ROW = "grid grid-cols-[8rem_minmax(0,1fr)] gap-x-3";
const TITLE_LENGTH = 300;

function Side({ json, className }: { json: string | null; className: string }) {
  return <div className={cn("min-w-0", className)}>{json === null ? <i>none</i> : <Value json={json} />}</div>;
}

function Parts({ preview: { title, facts, changes, diff, links } }: { preview: Preview }) {
  return (
    <>
      {title && <AgentText text={title} firstPiece={TITLE_LENGTH} className="block text-base font-semibold" />}
      <List items={facts} look="tight" noun="fact">
        {({ label, value }) => (
          <div className={ROW}>
            <AgentLine text={label ?? ""} className="text-muted" />
            <Value json={value} />
          </div>
        )}
      </List>
      <List items={changes} look="tight" noun="change">
        {({ label, before, after }) => (
          <div className={ROW}>
            <AgentLine text={label ?? ""} className="text-muted" />
            <div className="flex flex-wrap gap-x-1.5">
              <Side json={before} className="text-muted" />
              <span role="img" aria-label="becomes">
                →
              </span>
              <Side json={after} className="font-semibold" />
            </div>
          </div>
        )}
      </List>
      {diff && <TextBlock text={diff} kind="patch" />}
      <List items={links} look="tight" noun="link">
        {({ label, url }) => <SafeLink href={url ?? ""} label={label} />}
      </List>
    </>
  );
}

/** `outdated` once the call has been edited, since the preview was made from the agent's own arguments. */
export function PreviewCard({ content, outdated }: { content: CheckpointContent; outdated: boolean }) {
  const { preview, preview_error } = content;
  if (!anyFilled(preview)) {
    return (
      preview_error && (
        <Callout tone="warning" title="The tool's code could not make a preview">
          <AgentText text={preview_error} firstPiece={TITLE_LENGTH} className="block" />
        </Callout>
      )
    );
  }
  return (
    <Section
      title={
        <span className="flex items-center gap-2">Preview {outdated && <Badge tone="warning">Out of date</Badge>}</span>
      }
      aside="From the tool's code. Holdshort has not checked it"
      className="space-y-1.5"
    >
      <div className={cn("space-y-1.5 rounded-lg border px-3 py-2", outdated && "border-dashed border-warning/60")}>
        {outdated && <p className="font-medium text-warning">This describes the call before it was edited.</p>}
        <Parts preview={preview} />
      </div>
    </Section>
  );
}
