"use client";

import { useQuery } from "@tanstack/react-query";
import { readJson } from "@/components/browser/requests";
import { Section } from "@/components/ui/section";
import { Time } from "@/components/ui/time";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import type { StoppedSession } from "@/lib/grants/types";
import { RunButton } from "./run-button";
import { RunLink } from "./run-link";

const POLL_MS = 5000;

export function StoppedRuns({ mayDecide }: { mayDecide: boolean }) {
  const { data: runs = [] } = useQuery({
    queryKey: ["stops"],
    queryFn: () => readJson<StoppedSession[]>("stops"),
    refetchInterval: POLL_MS,
  });
  if (runs.length === 0) return null;
  return (
    <Section title="Stopped runs" description="Their calls are refused until a person starts them again.">
      <ul aria-label="Stopped runs" className="divide-y rounded-lg border">
        {runs.map((run) => (
          <li key={run.agent + run.at} className="flex flex-wrap items-center justify-between gap-3 px-4 py-3">
            <div className="min-w-0 flex-1 basis-64 space-y-0.5 wrap-anywhere">
              <p className="font-medium">
                <RunLink agent={run.agent} id={run.session_id} reviewId={run.review_id} />
              </p>
              <p className="text-muted">
                Stopped by <AgentLine text={run.by.name} /> <Time at={run.at} />
              </p>
              {run.note && <AgentText text={run.note} className="quoted block" />}
            </div>
            {mayDecide && <RunButton run={run} isStopped />}
          </li>
        ))}
      </ul>
    </Section>
  );
}
