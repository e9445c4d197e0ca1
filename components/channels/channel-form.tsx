import { type FormEvent, useState } from "react";
import { useAction } from "@/components/forms/use-action";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { LockedFields } from "@/components/ui/locked-fields";
import type {
  ChannelChoices,
  ChannelInput,
  ChannelType,
  Filter,
  ListedChannel,
  SavedChannel,
} from "@/lib/notifications/types";
import type { ActionResult } from "@/web/action";
import { FilterFields } from "./filter-fields";
import { SettingInput } from "./setting-input";

interface ChannelFormProps {
  type: ChannelType;
  /** Null for a new one. */
  channel: ListedChannel | null;
  choices: ChannelChoices;
  /** `changes` has only the fields that were touched, so that a colleague's change to another field is kept. */
  save: (input: ChannelInput, changes: Partial<ChannelInput>) => Promise<ActionResult<SavedChannel>>;
  onSaved: (saved: SavedChannel) => void;
}

function startingInput(type: ChannelType, channel: ListedChannel | null): ChannelInput & Filter {
  if (channel) {
    const { name, agent, queues, priorities, kinds, settings } = channel;
    return { name, agent, queues, priorities, kinds, settings };
  }
  const settings = type.fields.flatMap(({ name, input, initial, choices }) => {
    const value = initial ?? (input === "checkbox" ? false : choices?.[0]?.value);
    return value === undefined ? [] : [[name, value]];
  });
  return { name: "", agent: null, queues: [], priorities: [], kinds: [], settings: Object.fromEntries(settings) };
}

/** One form for every type of channel, drawn from the type's own list of fields. */
export function ChannelForm({ type, channel, choices, save, onSaved }: ChannelFormProps) {
  const [start] = useState(() => startingInput(type, channel));
  const [input, setInput] = useState(start);
  const { run, pending, failure } = useAction();

  const fields = type.fields.filter(({ secret }) => secret !== "generated");
  const errorAt = (pointer: string) => failure?.errors.find((error) => error.pointer === pointer)?.detail;
  const shownAtField = errorAt("/name") || fields.some(({ name }) => errorAt(`/settings/${name}`));

  function submit(event: FormEvent) {
    event.preventDefault();
    const changes = Object.entries(input).filter(([name, value]) => value !== start[name as keyof typeof start]);
    run(() => save(input, Object.fromEntries(changes)), onSaved);
  }

  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      <LockedFields locked={pending}>
        <Field label="Name" error={errorAt("/name")}>
          <Input
            autoFocus
            autoComplete="off"
            value={input.name}
            onChange={({ target }) => setInput({ ...input, name: target.value })}
          />
        </Field>
        {fields.map((field) => (
          <SettingInput
            key={field.name}
            field={field}
            value={input.settings[field.name]}
            isStored={channel?.secrets.includes(field.name) ?? false}
            error={errorAt(`/settings/${field.name}`)}
            onChange={(value) => setInput((now) => ({ ...now, settings: { ...now.settings, [field.name]: value } }))}
          />
        ))}
        <FilterFields
          filter={input}
          queues={choices.queues}
          agents={type.mayBelongToAgent ? choices.agents : null}
          onChange={(change) => setInput({ ...input, ...change })}
        />
        {failure && !shownAtField && (
          <Callout tone="danger" role="alert">
            {failure.message}
          </Callout>
        )}
        <DialogFooter>
          <DialogCancel />
          <Button type="submit" variant="primary" pending={pending}>
            {channel ? "Save channel" : "Create channel"}
          </Button>
        </DialogFooter>
      </LockedFields>
    </form>
  );
}
