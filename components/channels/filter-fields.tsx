import { KIND_NAMES } from "@/components/labels/kind-words";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { Section } from "@/components/ui/section";
import { Select } from "@/components/ui/select";
import type { Filter } from "@/lib/notifications/types";
import { PRIORITY_NAMES } from "./words";

interface TicksProps<Value extends string> {
  legend: string;
  names: Record<Value, string>;
  ticked: Value[];
  onChange: (ticked: Value[]) => void;
}

function Ticks<Value extends string>({ legend, names, ticked, onChange }: TicksProps<Value>) {
  const values = Object.keys(names) as Value[];
  const toggle = (value: Value) => onChange(values.filter((each) => ticked.includes(each) !== (each === value)));
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 font-medium">
        {legend} {ticked.length === 0 && <span className="font-normal text-muted">(any)</span>}
      </legend>
      {values.map((value) => (
        <Checkbox
          key={value}
          label={names[value]}
          className="wrap-anywhere"
          checked={ticked.includes(value)}
          onChange={() => toggle(value)}
        />
      ))}
    </fieldset>
  );
}

interface FilterFieldsProps {
  filter: Filter;
  queues: string[];
  /** Null for a type that cannot belong to an agent. */
  agents: string[] | null;
  onChange: (change: Partial<Filter>) => void;
}

export function FilterFields({ filter, queues, agents, onChange }: FilterFieldsProps) {
  const queueNames = Object.fromEntries([
    ...queues.map((queue) => [queue, queue]),
    ...filter.queues.filter((queue) => !queues.includes(queue)).map((queue) => [queue, `${queue} (removed)`]),
  ]);
  return (
    <Section
      level={3}
      title="Which reviews"
      description="A review must match every list in which something is ticked."
      className="border-t pt-4"
    >
      <div className="grid grid-cols-2 gap-4 sm:grid-cols-3">
        <Ticks legend="Queue" names={queueNames} ticked={filter.queues} onChange={(queues) => onChange({ queues })} />
        <Ticks
          legend="Priority"
          names={PRIORITY_NAMES}
          ticked={filter.priorities}
          onChange={(priorities) => onChange({ priorities })}
        />
        <Ticks legend="Kind" names={KIND_NAMES} ticked={filter.kinds} onChange={(kinds) => onChange({ kinds })} />
      </div>
      {agents && (
        <Field label="Belongs to" hint="An agent's channel gets only the reviews that this agent may see.">
          <Select value={filter.agent ?? ""} onChange={({ target }) => onChange({ agent: target.value || null })}>
            <option value="">The whole install</option>
            {agents.map((agent) => (
              <option key={agent}>{agent}</option>
            ))}
          </Select>
        </Field>
      )}
    </Section>
  );
}
