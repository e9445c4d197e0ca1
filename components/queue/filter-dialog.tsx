import { Button } from "@/components/ui/button";
import { Dialog, DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import { MAX_ID_LENGTH } from "@/lib/base/limits";
import type { Sort } from "@/lib/reviews/filters";
import { DECISION_TYPES, KINDS, LEVELS, OUTCOME_STATUSES, STATUSES } from "@/lib/reviews/types";
import { FILTER_LABELS, type FilterName, type Filters, inWords } from "./filters";

const LISTS: [FilterName, readonly string[]][] = [
  ["kind", KINDS],
  ["risk", LEVELS],
  ["priority", LEVELS],
  ["status", STATUSES],
  ["decision", DECISION_TYPES],
  ["outcome", OUTCOME_STATUSES],
];
const TEXTS: FilterName[] = ["agent", "tool", "queue", "decided_by"];
const TIMES: FilterName[] = ["from", "until"];
const ORDERS: Record<Sort, string> = {
  priority: "Highest priority first",
  deadline: "Nearest deadline first",
  newest: "Newest first",
  oldest: "Oldest first",
};

/** As a `datetime-local` field holds it: in the reader's zone, to the minute. */
function toLocal(at = ""): string {
  const time = new Date(at);
  if (Number.isNaN(time.getTime())) return "";
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** What the form has no field for stays as it is, and so does a time that was not touched. */
function readForm(form: FormData, before: Filters): Filters {
  const filters = { ...before };
  for (const name of [...LISTS.map(([list]) => list), ...TEXTS, "sort" as const])
    filters[name] = form.getAll(name).join(",").trim();
  for (const name of TIMES) {
    const local = String(form.get(name));
    if (local !== toLocal(before[name])) filters[name] = local && new Date(local).toISOString();
  }
  return filters;
}

interface FilterDialogProps {
  filters: Filters;
  onChange: (filters: Filters) => void;
  onClose: () => void;
}

export function FilterDialog({ filters, onChange, onClose }: FilterDialogProps) {
  return (
    <Dialog open onOpenChange={onClose} title="Filter the queue" className="max-w-2xl sm:-mt-[8vh]">
      <form
        className="space-y-4"
        onSubmit={(event) => {
          event.preventDefault();
          onChange(readForm(new FormData(event.currentTarget), filters));
          onClose();
        }}
      >
        <div className="grid grid-cols-2 gap-3 sm:grid-cols-4">
          {TEXTS.map((name) => (
            <Field key={name} label={FILTER_LABELS[name]}>
              <Input
                name={name}
                defaultValue={filters[name]}
                maxLength={MAX_ID_LENGTH}
                spellCheck={false}
                autoCapitalize="none"
              />
            </Field>
          ))}
        </div>
        <div className="space-y-2.5">
          {LISTS.map(([name, values]) => (
            <fieldset key={name} className="sm:flex">
              <legend className="w-20 shrink-0 font-medium max-sm:mb-1 sm:float-left sm:pt-1">
                {FILTER_LABELS[name]}
              </legend>
              <div className="flex flex-wrap gap-1.5">
                {values.map((value) => (
                  <label
                    key={value}
                    className="relative flex h-7 items-center rounded-md border border-control/45 px-2 text-xs hover:bg-subtle has-checked:border-ink has-checked:bg-ink has-checked:text-surface max-md:h-9"
                  >
                    <input
                      type="checkbox"
                      name={name}
                      value={value}
                      defaultChecked={filters[name]?.toLowerCase().split(",").includes(value)}
                      className="absolute -inset-px cursor-pointer appearance-none rounded-md"
                    />
                    <span className="first-letter:uppercase">{inWords(value)}</span>
                  </label>
                ))}
              </div>
            </fieldset>
          ))}
        </div>
        <div className="grid gap-3 sm:grid-cols-3">
          {TIMES.map((name) => (
            <Field key={name} label={FILTER_LABELS[name]}>
              <Input
                type="datetime-local"
                name={name}
                defaultValue={toLocal(filters[name])}
                min="1971-01-01T00:00"
                max="9998-01-01T00:00"
              />
            </Field>
          ))}
          <Field label={FILTER_LABELS.sort}>
            <Select name="sort" defaultValue={filters.sort}>
              <option value="">As the view has it</option>
              {Object.entries(ORDERS).map(([value, label]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </Select>
          </Field>
        </div>
        <DialogFooter>
          <DialogCancel />
          <Button type="submit" variant="primary">
            Apply
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
