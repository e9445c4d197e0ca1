"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChartColumn, CircleAlert } from "lucide-react";
import dynamic from "next/dynamic";
import { parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import { isOutage, readJson } from "@/components/browser/requests";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { PageHeader } from "@/components/ui/page-header";
import { Select } from "@/components/ui/select";
import { Skeleton } from "@/components/ui/skeleton";
import type { Overview } from "@/lib/insights/health/types";
import { DEFAULT_PERIOD, type Insights, PERIODS, type Period } from "@/lib/insights/types";
import { Alerts, Signals } from "./health";
import { Questions } from "./questions";
import { Rates } from "./rates";
import { Suggestions } from "./suggestions";
import { Switch } from "./switch";
import { TOTALS_CLASS, Totals } from "./totals";

const REFRESH_MS = 60_000;
const TIMEOUT_SECONDS = 60;
const CHARTS_CLASS = "grid gap-3 md:grid-cols-2 xl:grid-cols-3";
const PERIOD_NAMES: Record<Period, string> = { "24h": "24 hours", "7d": "7 days", "30d": "30 days", "90d": "90 days" };
const ADDRESS = { period: parseAsStringLiteral(PERIODS).withDefault(DEFAULT_PERIOD), agent: parseAsString };

const six = (className: string) => [1, 2, 3, 4, 5, 6].map((key) => <Skeleton key={key} className={className} />);
const chartSkeletons = () => six("h-68 rounded-lg");

const Charts = dynamic(() => import("./charts").then((module) => module.Charts), {
  ssr: false,
  loading: chartSkeletons,
});

function read(period: Period, agent: string | null) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  // A browser that cannot tell its zone gives none, or one that does not exist.
  const query = new URLSearchParams({
    period,
    ...(agent && { agent }),
    ...(zone && zone !== "Etc/Unknown" && { zone }),
  });
  return readJson<Overview>(`insights?${query}`, TIMEOUT_SECONDS);
}

function Figures({ insights }: { insights: Insights }) {
  if (insights.steps.every(({ reviews, backlog }) => reviews + backlog === 0)) {
    return (
      <EmptyState icon={ChartColumn} title="No reviews in this period" className="rounded-lg border">
        {insights.agent ? "Try a longer period, or all agents." : "Figures appear here as agents post reviews."}
      </EmptyState>
    );
  }
  return (
    <>
      <div className="space-y-3">
        <Totals insights={insights} />
        <div className={CHARTS_CLASS}>
          <Charts insights={insights} />
        </div>
      </div>
      <Rates insights={insights} />
    </>
  );
}

interface InsightsPageProps {
  agents: string[];
  /** Null for a reader who sees every queue. */
  ledQueues: string[] | null;
  isAdmin: boolean;
}

export function InsightsPage({ agents, ledQueues, isAdmin }: InsightsPageProps) {
  const [{ period, agent }, setAddress] = useQueryStates(ADDRESS, { history: "push" });
  const { data, error, isPlaceholderData, isFetching, refetch } = useQuery({
    queryKey: ["insights", period, agent],
    queryFn: () => read(period, agent),
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
  const retry = (
    <Button pending={isFetching} onClick={() => refetch()}>
      Try again
    </Button>
  );

  return (
    <Page className="max-w-7xl">
      <div className="flex flex-wrap items-start justify-between gap-3">
        <PageHeader
          title="Insights"
          description={`${ledQueues ? `For the queues that you lead: ${ledQueues.join(", ")}.` : "Totals and rates lead to their reviews."} Days are in your time zone.`}
        />
        <div className="flex gap-2 max-sm:w-full max-sm:flex-col">
          <Select
            aria-label="Agent"
            className="sm:w-48"
            value={agent ?? ""}
            onChange={(event) => setAddress({ agent: event.target.value || null })}
          >
            <option value="">All agents</option>
            {[...new Set(agent ? [...agents, agent] : agents)].map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
          <Switch label="Period" labels={PERIOD_NAMES} value={period} onChange={(period) => setAddress({ period })} />
        </div>
      </div>

      {data ? (
        <div aria-busy={isPlaceholderData} className="space-y-6 aria-busy:opacity-60">
          {error && (
            <Callout tone="danger" role="alert" action={retry}>
              These figures could not be brought up to date.
            </Callout>
          )}
          {data.health && <Alerts health={data.health} />}
          <Figures insights={data} />
          <Questions attention={data.attention} />
          {data.health && (
            <>
              <Signals health={data.health} isAdmin={isAdmin} />
              <Suggestions
                suggestions={data.suggestions}
                minimum={data.health.thresholds.minimum_sample}
                isAdmin={isAdmin}
              />
            </>
          )}
        </div>
      ) : error ? (
        <div role="alert" className="rounded-lg border">
          <EmptyState icon={CircleAlert} title="The figures could not be read" action={retry}>
            {isOutage(error) ? "The server may be restarting, or out of reach." : error.message}
          </EmptyState>
        </div>
      ) : (
        <div role="status" className="space-y-3">
          <span className="sr-only">Loading the figures</span>
          <div className={TOTALS_CLASS}>{six("h-23 rounded-lg")}</div>
          <div className={CHARTS_CLASS}>{chartSkeletons()}</div>
        </div>
      )}
    </Page>
  );
}
