import { X } from "lucide-react";
import { Time } from "@/components/ui/time";
import { AgentLine } from "@/components/values/agent-text";
import { FILTER_LABELS, FILTER_NAMES, type Filters, inWords, LIST_FILTERS, TIME_FILTERS } from "./filters";

export function FilterChips({ filters, onChange }: { filters: Filters; onChange: (filters: Filters) => void }) {
  const names = FILTER_NAMES.filter((name) => filters[name]);
  if (!names.length) return null;
  return (
    <ul aria-label="Filters" className="flex max-h-32 shrink-0 flex-wrap gap-1.5 overflow-y-auto border-b px-3 py-2">
      {names.map((name) => {
        const value = filters[name] ?? "";
        return (
          <li key={name} className="flex h-6.5 max-w-full items-center gap-1 rounded-md border bg-subtle pl-2 text-xs">
            <span className="shrink-0 text-muted">{FILTER_LABELS[name]}</span>{" "}
            <span className="truncate font-medium">
              {TIME_FILTERS.includes(name) ? (
                <Time at={value} format="minute" />
              ) : (
                <AgentLine text={LIST_FILTERS.includes(name) ? inWords(value).replaceAll(",", " or ") : value} />
              )}
            </span>
            <button
              type="button"
              aria-label={`Remove the filter: ${FILTER_LABELS[name]}`}
              className="grid size-6 shrink-0 place-items-center rounded-r-md text-muted hover:bg-selected hover:text-ink"
              onClick={() => onChange({ ...filters, [name]: "" })}
            >
              <X aria-hidden className="size-3.5" />
            </button>
          </li>
        );
      })}
    </ul>
  );
}
