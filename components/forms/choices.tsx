interface ChoicesProps {
  legend: string;
  name: string;
  initial: string;
  choices: { value: string; label: string; detail: string }[];
}

/** Radio buttons, each with a line on what it means. */
export function Choices({ legend, name, initial, choices }: ChoicesProps) {
  return (
    <fieldset>
      <legend className="mb-1.5 font-medium">{legend}</legend>
      <div className="divide-y overflow-hidden rounded-lg border">
        {choices.map(({ value, label, detail }) => (
          <label key={value} className="flex cursor-pointer gap-2.5 px-3 py-2 hover:bg-canvas has-checked:bg-subtle">
            <input
              type="radio"
              name={name}
              value={value}
              defaultChecked={value === initial}
              className="mt-0.5 size-4 shrink-0 accent-ink"
            />
            <span>
              <span className="block font-medium">{label}</span>
              <span className="block text-xs text-muted">{detail}</span>
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
