import { ClipboardList } from "lucide-react";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import type { Guidance } from "@/lib/policy/types";

/** The admin's own checklist. It is the one text on the page that no agent wrote, so it has a look of its own. */
export function GuidanceNotes({ guidance }: { guidance: Guidance[] }) {
  return guidance.map(({ rule, text }) => (
    <section key={rule} aria-label={`Guidance of ${rule}`} className="space-y-1 rounded-lg bg-subtle px-3 py-2">
      <h2 className="flex items-center gap-1.5 font-semibold">
        <ClipboardList aria-hidden className="size-4 shrink-0 text-muted" />
        Your team's guidance
        {guidance.length > 1 && <AgentLine text={rule} className="ml-auto text-xs font-normal text-muted" />}
      </h2>
      <AgentText text={text} className="block" />
    </section>
  ));
}
