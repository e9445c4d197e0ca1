import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import { Textarea } from "@/components/ui/textarea";
import type { SettingField } from "@/lib/notifications/types";

interface SettingInputProps {
  field: SettingField;
  /** Null removes a stored secret. */
  value: string | boolean | null | undefined;
  /** A secret that has a value, which the page never gets. */
  isStored: boolean;
  error?: string;
  onChange: (value: string | boolean | null) => void;
}

const INPUT_MODES = { url: "url", host: "url", number: "numeric", text: "text" } as const;

export function SettingInput({ field, value, isStored, error, onChange }: SettingInputProps) {
  const { input, hint, optional, choices, secret } = field;
  if (input === "checkbox") {
    const label = (
      <>
        {field.label}
        {hint && <span className="block text-xs text-muted">{hint}</span>}
        {error && (
          <span role="alert" className="block text-xs text-danger">
            {error}
          </span>
        )}
      </>
    );
    return <Checkbox label={label} checked={value === true} onChange={({ target }) => onChange(target.checked)} />;
  }

  const control = {
    value: typeof value === "string" ? value : "",
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  const typed = {
    ...control,
    disabled: value === null,
    placeholder: isStored ? "Stored. Leave blank to keep it." : field.placeholder,
    autoCapitalize: "none",
    spellCheck: false,
  };
  return (
    <div className="space-y-1">
      <Field label={optional ? `${field.label} (optional)` : field.label} hint={hint} error={error}>
        {input === "select" ? (
          <Select {...control}>
            {choices?.map(({ value, label }) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        ) : input === "textarea" ? (
          <Textarea {...typed} />
        ) : (
          <Input
            {...typed}
            type={secret ? "password" : "text"}
            inputMode={INPUT_MODES[input]}
            // A browser would otherwise fill in the admin's own password.
            autoComplete={secret ? "new-password" : "off"}
          />
        )}
      </Field>
      {isStored && optional && (
        <Checkbox
          label={`Remove the stored ${field.label.toLowerCase()}`}
          checked={value === null}
          onChange={({ target }) => onChange(target.checked ? null : "")}
        />
      )}
    </div>
  );
}
