import { useMemo } from "react";
import { cn } from "@/components/ui/cn";
import { Section } from "@/components/ui/section";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import { parseStored } from "@/lib/base/json/parse";
import { sizeOf } from "@/lib/base/json/value";
import { plural } from "@/lib/base/text";
import type { FieldChange, TouchedRecord } from "@/lib/evidence/types";
import { BriefValue } from "./brief-value";
import { SourceLink } from "./sources";

/** A longer name and value take a line of their own. */
const HALF_LINE = 34;
const ROW = "grid grid-cols-[6.75rem_minmax(0,1fr)] gap-x-2";

function Changes({ changes }: { changes: FieldChange[] }) {
  if (!changes.length) return null;
  return (
    <dl aria-label="Fields that the call gives another value" className="space-y-1 border-b bg-info-soft px-3 py-2">
      {changes.map(({ name, before, after }) => (
        <div key={name} className={ROW}>
          <dt className="font-medium text-info">
            <AgentLine text={name} />
          </dt>
          <dd className={cn("flex gap-x-1.5", before.length + after.length > 44 && "flex-col")}>
            <span className="text-muted">
              <span className="sr-only">In the record: </span>
              <AgentLine text={before} />
            </span>
            <span className="font-semibold">
              <span aria-hidden>→ </span>
              <span className="sr-only">In the call: </span>
              <AgentLine text={after} />
            </span>
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Fields({ record: { fields, changes } }: { record: TouchedRecord }) {
  const values = useMemo(() => fields.map((field) => ({ ...field, parsed: parseStored(field.value) })), [fields]);
  // A changed list stays, since its items have more fields than the call gives them.
  const shown = values.filter(({ name, parsed }) => sizeOf(parsed) || !changes.some((change) => change.name === name));
  return (
    <dl className="grid grid-cols-2 gap-x-4 gap-y-0.5 px-3 py-2 empty:hidden">
      {shown.map(({ name, value, parsed, omitted }) => {
        const isShort = !sizeOf(parsed) && name.length + value.length <= HALF_LINE;
        return (
          <div
            key={name}
            className={
              isShort ? "flex gap-x-2 @max-sm:col-span-2" : cn(ROW, "col-span-2", sizeOf(parsed) && "@max-sm:block")
            }
          >
            <dt className="text-muted">
              <AgentLine text={name} />
            </dt>
            <dd className={cn("min-w-0", omitted && "text-muted italic")}>
              <BriefValue value={parsed} />
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

/** What tools said of the same thing afterwards, such as why an earlier try failed. */
export function LaterResults({ record: { id, later, laterCount } }: { record: TouchedRecord }) {
  if (!later.length) return null;
  return (
    <Section
      title={<AgentLine text={`Later results about ${id}`} />}
      aside={laterCount > later.length && `The last ${later.length} of ${laterCount}`}
      className="space-y-0.5"
    >
      <ul>
        {later.map(({ tool, place, text }, index) => (
          <li key={index}>
            <SourceLink source={place} className="block min-h-6 w-full">
              <AgentLine text={text} className="link" />{" "}
              {tool && <AgentLine text={tool} className="text-xs text-muted" />}
            </SourceLink>
          </li>
        ))}
      </ul>
    </Section>
  );
}

/** What a tool last said of the thing that the call names. */
export function RecordCard({ record }: { record: TouchedRecord }) {
  const { id, tool, place, isAbout, text, moreFields } = record;
  return (
    <Section
      title={isAbout ? "The record" : <AgentLine text={`A result that mentions ${id}`} />}
      aside={
        <SourceLink source={place} className="link">
          <AgentLine text={`All that ${tool ?? "the tool"} returned`} />
        </SourceLink>
      }
      className="space-y-1.5"
    >
      <div data-record className="@container overflow-hidden rounded-lg border text-xs/4.5">
        <Changes changes={record.changes} />
        {text === null ? <Fields record={record} /> : <AgentText text={text} className="line-clamp-12 px-3 py-2" />}
        {moreFields > 0 && <p className="px-3 pb-2 text-warning">and {plural(moreFields, "longer field")}</p>}
      </div>
    </Section>
  );
}
