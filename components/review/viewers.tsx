import { useQuery } from "@tanstack/react-query";
import { Eye } from "lucide-react";
import { useEffect, useState } from "react";
import { AgentLine } from "@/components/values/agent-text";
import type { Person } from "@/lib/reviews/types";

const BEAT_MS = 8000;
/** Stepping past a review is not having it open. */
const DWELL_MS = 500;

async function markViewing(id: string): Promise<Person[]> {
  const signal = AbortSignal.timeout(BEAT_MS);
  const response = await fetch(`/api/ui/reviews/${id}/viewing`, { method: "PUT", signal });
  return response.ok ? response.json() : [];
}

/** Tells colleagues that the user has the review open, for as long as the tab is visible, and names those who have. */
export function Viewers({ id }: { id: string }) {
  const [dwelt, setDwelt] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setDwelt(true), DWELL_MS);
    return () => clearTimeout(timer);
  }, []);
  const { data, isError } = useQuery({
    queryKey: ["viewers", id],
    queryFn: () => markViewing(id),
    enabled: () => dwelt && !document.hidden,
    refetchInterval: BEAT_MS,
    gcTime: 0,
  });
  const others = isError ? [] : (data ?? []);
  const names = new Intl.ListFormat("en").format(others.map(({ name, email }) => name || email));
  const sentence = `${names} also ${others.length === 1 ? "has" : "have"} this open`;
  return (
    <span aria-live="polite" className="flex min-w-0">
      {others.length > 0 && (
        <span title={sentence} className="relative flex min-w-0 items-center gap-1 text-xs text-info">
          <Eye aria-hidden className="size-3.5 shrink-0" />
          <span aria-hidden className="@xl:hidden">
            {others.length}
          </span>
          <AgentLine text={sentence} className="truncate @max-xl:sr-only" />
        </span>
      )}
    </span>
  );
}
