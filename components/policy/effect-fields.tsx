import type { ChangeEvent, ComponentProps } from "react";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Textarea } from "@/components/ui/textarea";
import { DEFAULT_QUEUE } from "@/lib/base/actors";
import { LEVELS } from "@/lib/reviews/types";
import { asOptions, Group, Pick, splitList } from "./controls";
import { setSettings, type Value } from "./edits";
import { SETTINGS, type Setting } from "./outline";
import type { FieldsProps } from "./rule-form";
import { EFFECT_WORDS } from "./words";

const TAKEN: Record<string, Setting[]> = {
  review: ["queue", "approvals", "risk", "confirm_with", "deadline", "on_timeout", "escalate_to", "valid_for"],
  allow: ["queue", "valid_for"],
  deny: ["queue"],
  forward: ["to_agent", "queue"],
};

type Control = { label: string; hint?: string } & (
  | { placeholder: string }
  | { options: ComponentProps<typeof Pick>["options"] }
);

const controlsFor = (effect: string, queues: string[], agents: string[]): Record<Setting, Control> => ({
  to_agent: { label: "Hand to", options: [["", "Choose an agent"], ...asOptions(agents)] },
  queue: {
    label: "Queue",
    hint:
      effect === "review"
        ? undefined
        : "Whose operators see what this rule decides, and who decides if its condition fails.",
    options: [
      ["", effect === "review" ? "Not set (default)" : "Not set (no operator sees it)"],
      ...asOptions([DEFAULT_QUEUE, ...queues]),
    ],
  },
  approvals: { label: "Approvals", hint: "Each from another person.", placeholder: "1" },
  risk: {
    label: "Risk",
    hint: "It can only raise the risk. High and critical need confirming.",
    options: [["", "As posted"], ...asOptions(LEVELS)],
  },
  confirm_with: {
    label: "Confirm with",
    hint: "With a passkey, it can be approved only on its own page.",
    options: [
      ["", "Nothing more"],
      ["passkey", "A passkey"],
    ],
  },
  deadline: { label: "Deadline", hint: "Such as 30m, 2h or 1d. The agent can shorten it.", placeholder: "72h" },
  on_timeout: {
    label: "At the deadline",
    options: [
      ["", "As the agent asks, else expire"],
      ["abort", "Expire"],
      ["escalate", "Escalate"],
      ["default", "Give the agent's default answer"],
    ],
  },
  escalate_to: { label: "Escalate to", hint: "Queues in order, with commas between them.", placeholder: "managers" },
  valid_for: { label: "Valid for", hint: "An approval that is older goes back to a person.", placeholder: "24h" },
});

function toValue(setting: Setting, text: string): Value {
  if (setting === "escalate_to") return splitList(text);
  return setting === "approvals" && /^\d{1,3}$/.test(text) ? Number(text) : text;
}

export function EffectFields({
  rule,
  index,
  errorAt,
  onEdit,
  queues,
  agents,
}: FieldsProps & { queues: string[]; agents: string[] }) {
  const controls = controlsFor(rule.effect, queues, agents);
  const takes = (effect: string, setting: Setting) => TAKEN[effect]?.includes(setting);

  function setEffect(effect: string) {
    const dropped = SETTINGS.filter((setting) => !takes(effect, setting)).map((setting) => [setting, ""]);
    if (effect !== "allow") dropped.push(["limits", ""]);
    if (effect !== "review") dropped.push(["grants", ""]);
    onEdit(setSettings(index, { effect, ...Object.fromEntries(dropped) }));
  }

  return (
    <Group legend="Then">
      <Field label="Effect" hint={EFFECT_WORDS[rule.effect]?.detail} error={errorAt("effect")}>
        <Pick
          options={Object.entries(EFFECT_WORDS).map(([effect, { label }]) => [effect, label])}
          value={rule.effect}
          onChange={({ target }) => setEffect(target.value)}
        />
      </Field>
      {SETTINGS.filter((setting) => takes(rule.effect, setting) || rule[setting]).map((setting) => {
        const control = controls[setting];
        const onChange = ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
          onEdit(setSettings(index, { [setting]: toValue(setting, target.value.trim()) }));
        return (
          <Field key={`${rule.effect} ${setting}`} label={control.label} hint={control.hint} error={errorAt(setting)}>
            {"options" in control ? (
              <Pick options={control.options} value={rule[setting]} onChange={onChange} />
            ) : (
              <Input
                autoCapitalize="none"
                placeholder={control.placeholder}
                defaultValue={rule[setting]}
                onChange={onChange}
              />
            )}
          </Field>
        );
      })}
      {(rule.effect === "review" || rule.guidance) && (
        <Field
          label="Guidance"
          hint="What to check. It is shown beside the call, and a model checks the call against it."
          error={errorAt("guidance")}
          className="sm:col-span-2"
        >
          <Textarea
            rows={3}
            defaultValue={rule.guidance}
            onChange={({ target }) => onEdit(setSettings(index, { guidance: target.value.trim() }))}
          />
        </Field>
      )}
    </Group>
  );
}
