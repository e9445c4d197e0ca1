import { Callout } from "@/components/ui/callout";
import { AgentLine } from "@/components/values/agent-text";
import type { Effects } from "@/lib/evidence/types";

function Names({ label, names, className }: { label: string; names: string[]; className?: string }) {
  if (names.length === 0) return null;
  return (
    <div className="contents">
      <dt className={className ?? "text-muted"}>{label}</dt>
      <dd className="flex min-w-0 flex-wrap gap-x-3 wrap-anywhere">
        {names.map((name) => (
          <AgentLine key={name} mono text={name} />
        ))}
      </dd>
    </div>
  );
}

function remarkOn({ parsed, read_only, language, unknown, writes, deletes }: Effects): string {
  if (!parsed) return `It could not be read as ${language === "sql" ? "PostgreSQL's SQL" : "a shell command"}.`;
  if (read_only) return "As far as its text shows, it only reads.";
  return unknown.length + writes.length + deletes.length
    ? "This is what its text shows. It may do more."
    : "Its text does not show what it may change.";
}

/** What Holdshort's own parse of a command or of SQL tells. */
export function EffectsCard({ effects }: { effects: Effects }) {
  const title = effects.language === "sql" ? "What the SQL changes" : "What the command changes";
  return (
    <section aria-label={title} className="space-y-1.5">
      <h2 className="font-semibold">{title}</h2>
      {effects.without_where.map(({ type, tables }, index) => (
        <Callout key={index} tone="danger" title={`${type.toUpperCase()} with no WHERE`}>
          <AgentLine text={`It ${type === "delete" ? "deletes" : "changes"} every row of ${tables.join(", ")}.`} />
        </Callout>
      ))}
      <dl className="grid grid-cols-[auto_1fr] items-baseline gap-x-4 gap-y-1 empty:hidden">
        <Names label="Deletes" names={effects.deletes} className="font-medium text-danger" />
        <Names label="Writes" names={effects.writes} />
        <Names label="Runs" names={effects.unknown} />
      </dl>
      <p className="text-xs text-muted">{remarkOn(effects)}</p>
    </section>
  );
}
