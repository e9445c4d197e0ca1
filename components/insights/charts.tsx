import type { Decider, Insights, ListFilters, Tally } from "@/lib/insights/types";
import { MISSES, type Miss, OUTCOME_STATUSES, type OutcomeStatus } from "@/lib/reviews/types";
import { BarChart, type Chart, type Series } from "./bar-chart";
import { DECISION_SERIES, DOTTED, HOLLOW, SOLID, STRIPED } from "./fills";
import { arrivedIn, BY_PEOPLE } from "./list-link";
import { countScale, waitScale } from "./scales";

const counted = (filter: string, key: Decider | Miss | OutcomeStatus, label: string, fill: string): Series => ({
  label,
  fill,
  value: (tally) => tally[key],
  filters: { [filter]: key },
});

function chartsOf({ agent, step }: Insights): Chart[] {
  const counts = (filters: ListFilters) => ({
    stacked: true,
    scale: countScale,
    filters: (tally: Tally) => ({ ...arrivedIn(tally, agent), ...filters }),
  });
  return [
    {
      ...counts({}),
      title: "Volume",
      note: "Arrivals, by who decided",
      empty: "No review arrived.",
      series: [
        counted("decided_by", "person", "People", `text-focus ${SOLID}`),
        counted("decided_by", "policy", "Policy", `text-focus ${STRIPED}`),
        counted("decided_by", "timeout", "Time-out", `text-warning ${DOTTED}`),
        counted("decided_by", "nobody", "Nobody", `text-control ${HOLLOW}`),
      ],
    },
    {
      ...counts({}),
      title: "Backlog",
      note: `At the end of each ${step}`,
      empty: "Nothing was left waiting.",
      series: [{ label: "Waiting", fill: `text-focus ${SOLID}`, value: ({ backlog }) => backlog }],
      filters: ({ until }) => ({ agent: agent ?? undefined, open_at: until }),
    },
    {
      ...counts(BY_PEOPLE),
      title: "Time to decision",
      note: "By people, on a log scale",
      empty: "No person has decided one yet.",
      stacked: false,
      scale: waitScale,
      series: [
        { label: "Median", fill: `text-focus ${SOLID}`, value: ({ median_ms }) => median_ms },
        { label: "90th percentile", fill: `text-focus ${STRIPED}`, value: ({ p90_ms }) => p90_ms },
      ],
    },
    {
      ...counts(BY_PEOPLE),
      title: "Decisions",
      note: "By people",
      empty: "No person has decided one yet.",
      series: DECISION_SERIES.map(({ label, types, fill }) => ({
        label,
        fill,
        value: (tally) => types.reduce((sum, type) => sum + tally[type], 0),
        filters: { decision: types.join() },
      })),
    },
    {
      ...counts({ missed: MISSES.join() }),
      title: "Missed deadlines",
      note: "By what happened then",
      empty: "No deadline was missed.",
      series: [
        counted("missed", "expired", "Expired", `text-danger ${SOLID}`),
        counted("missed", "escalated", "Escalated", `text-warning ${STRIPED}`),
        counted("missed", "defaulted", "Defaulted", `text-control ${HOLLOW}`),
      ],
    },
    {
      ...counts({ outcome: OUTCOME_STATUSES.join() }),
      title: "Outcomes",
      note: "After the agent resumed",
      empty: "No outcome has been reported.",
      series: [
        counted("outcome", "succeeded", "Succeeded", `text-success ${SOLID}`),
        counted("outcome", "failed", "Failed", `text-danger ${STRIPED}`),
        counted("outcome", "unknown", "Unknown", `text-control ${HOLLOW}`),
      ],
    },
  ];
}

export function Charts({ insights }: { insights: Insights }) {
  return chartsOf(insights).map((chart) => <BarChart key={chart.title} chart={chart} insights={insights} />);
}
