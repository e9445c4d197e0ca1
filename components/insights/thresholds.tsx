import { useQueryClient } from "@tanstack/react-query";
import { SlidersHorizontal } from "lucide-react";
import { useState } from "react";
import { ActionDialog } from "@/components/forms/action-dialog";
import { TextField } from "@/components/forms/form";
import { Button } from "@/components/ui/button";
import { SIGNAL_NAMES } from "@/lib/audit/measures";
import { DEFAULT_THRESHOLDS, type Thresholds } from "@/lib/insights/health/types";
import { setThresholdsAction } from "@/web/actions/insights";

const FIELDS: [name: keyof Thresholds, label: string, hint: string][] = [
  ["clarifications", SIGNAL_NAMES.clarifications, "Clarifications, as a percentage of the tasks that ended."],
  ["answers", SIGNAL_NAMES.answers, "The percentage after which the agent asked again or failed."],
  ["validation", SIGNAL_NAMES.validation, "The percentage of payloads degraded, or with a failed draft."],
  ["snapshot_size", SIGNAL_NAMES.snapshot_size, "A spike is this many times the agent's median size."],
  ["minimum_sample", "Minimum sample", "Fewer than this raise no alert and suggest no rule."],
];

export function ThresholdsButton({ thresholds }: { thresholds: Thresholds }) {
  const client = useQueryClient();
  const [isOpen, setOpen] = useState(false);

  async function submit(value: (name: string) => string) {
    const result = await setThresholdsAction(Object.fromEntries(FIELDS.map(([name]) => [name, value(name)])));
    if (result.ok) await client.invalidateQueries({ queryKey: ["insights"] });
    return result;
  }

  return (
    <>
      <Button size="sm" onClick={() => setOpen(true)}>
        <SlidersHorizontal aria-hidden />
        Thresholds
      </Button>
      {isOpen && (
        <ActionDialog
          title="Thresholds"
          description="A signal above its threshold raises an alert, here and through the channels."
          confirmLabel="Save thresholds"
          submit={submit}
          onClose={() => setOpen(false)}
        >
          {FIELDS.map(([name, label, hint]) => (
            <TextField
              key={name}
              name={name}
              label={label}
              hint={`${hint} Default: ${DEFAULT_THRESHOLDS[name]}.`}
              inputMode="decimal"
              defaultValue={thresholds[name]}
            />
          ))}
        </ActionDialog>
      )}
    </>
  );
}
