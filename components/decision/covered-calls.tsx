import { useQuery } from "@tanstack/react-query";
import { readJson } from "@/components/browser/requests";
import { Checkbox } from "@/components/ui/checkbox";
import { AgentLine } from "@/components/values/agent-text";
import type { Grant } from "@/lib/grants/types";

interface CoveredCallsProps {
  id: string;
  vary: string[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

/** The waiting calls that a grant would cover. Only those that are ticked pass with it. */
export function CoveredCalls({ id, vary, chosen, onChange }: CoveredCallsProps) {
  const query = new URLSearchParams(vary.map((pointer) => ["vary", pointer]));
  const { data: calls = [] } = useQuery({
    queryKey: ["covered", id, vary],
    queryFn: () => readJson<Grant["review"][]>(`reviews/${id}/covered?${query}`),
    gcTime: 0,
  });
  if (calls.length === 0) return null;
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 font-medium">Waiting calls that it covers</legend>
      {calls.length > 1 && (
        <Checkbox
          label={`Pass all ${calls.length}`}
          checked={calls.every((call) => chosen.includes(call.id))}
          onChange={({ target }) => onChange(target.checked ? calls.map((call) => call.id) : [])}
        />
      )}
      {calls.map((call) => (
        <Checkbox
          key={call.id}
          label={<AgentLine text={`Pass #${call.number}: ${call.title}`} />}
          checked={chosen.includes(call.id)}
          onChange={({ target }) =>
            onChange(target.checked ? [...chosen, call.id] : chosen.filter((other) => other !== call.id))
          }
        />
      ))}
    </fieldset>
  );
}
