import { AgentText } from "@/components/values/agent-text";
import type { StaleField } from "@/lib/reviews/types";

function Value({ text }: { text: string | null }) {
  return text === null ? <i>missing</i> : <AgentText mono text={text} className="text-xs font-semibold" />;
}

export function StaleFields({ fields }: { fields: StaleField[] }) {
  return (
    <ul aria-label="What changed" className="list-disc space-y-0.5 pl-4">
      {fields.map(({ field, was, now }) => (
        <li key={field + was + now}>
          <AgentText mono text={field} className="text-xs" /> was <Value text={was} />, now <Value text={now} />
        </li>
      ))}
    </ul>
  );
}
