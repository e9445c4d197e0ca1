import { Plus, Trash2 } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Group } from "./controls";
import { addLimit, removeLimit, setGrantField, setLimitField } from "./edits";
import type { FieldsProps } from "./rule-form";

const LIMIT_FIELDS = [
  { name: "max", label: "At most", placeholder: "500" },
  { name: "sum", label: "Sum of (optional)", placeholder: "args.amount" },
  { name: "per", label: "Within", placeholder: "24h" },
  { name: "by", label: "For each (optional)", placeholder: "args.order" },
] as const;

const GRANT_FIELDS = [
  { name: "for", label: "Longest grant", hint: "Such as 1h. Leave both empty to permit no grants." },
  { name: "calls", label: "Most calls in a grant", hint: "An operator may allow this many for one run." },
] as const;

const asTyped = (text: string) => (text && String(Number(text)) === text ? Number(text) : text);

export function LimitFields({ rule, index, errorAt, onEdit }: FieldsProps) {
  if (rule.effect !== "allow" && rule.limits.length === 0) return null;
  return (
    <Group legend="Limits">
      <p className="text-muted sm:col-span-2">
        A limit counts each agent's calls, or sums an argument. Past it, this rule stands aside, and the rules after it
        or a person decide.
      </p>
      {rule.limits.map((limit, at) => (
        // The fields hold their own text, so they start afresh when a limit is removed.
        <fieldset
          key={`${at} of ${rule.limits.length}`}
          aria-label={`Limit ${at + 1}`}
          className="grid min-w-0 grid-cols-2 items-start gap-3 sm:col-span-2 sm:grid-cols-[1fr_2fr_1fr_2fr_auto]"
        >
          {LIMIT_FIELDS.map(({ name, label, placeholder }) => (
            <Field key={name} label={label} error={errorAt(`limits/${at}/${name}`)}>
              <Input
                spellCheck={false}
                autoCapitalize="none"
                placeholder={placeholder}
                defaultValue={limit[name]}
                onChange={({ target }) => onEdit(setLimitField(index, at, name, asTyped(target.value.trim())))}
              />
            </Field>
          ))}
          <Button
            variant="ghost"
            aria-label={`Remove limit ${at + 1}`}
            className="w-fit sm:mt-6.5"
            onClick={() => onEdit(removeLimit(index, at))}
          >
            <Trash2 aria-hidden />
          </Button>
        </fieldset>
      ))}
      <Button className="w-fit" onClick={() => onEdit(addLimit(index))}>
        <Plus aria-hidden />
        Add limit
      </Button>
    </Group>
  );
}

export function CeilingFields({ rule, index, errorAt, onEdit }: FieldsProps) {
  if (rule.effect !== "review" && !rule.grants.for && !rule.grants.calls) return null;
  const ofOne = GRANT_FIELDS.some(({ name }) => errorAt(`grants/${name}`));
  return (
    <Group legend="Grants">
      {GRANT_FIELDS.map(({ name, label, hint }) => (
        <Field
          key={name}
          label={label}
          hint={hint}
          error={errorAt(ofOne || name !== "for" ? `grants/${name}` : "grants")}
        >
          <Input
            autoCapitalize="none"
            defaultValue={rule.grants[name]}
            onChange={({ target }) => onEdit(setGrantField(index, name, asTyped(target.value.trim())))}
          />
        </Field>
      ))}
    </Group>
  );
}
