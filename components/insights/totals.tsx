import type { Insights } from "@/lib/insights/types";
import { MISSES } from "@/lib/reviews/types";
import { arrivedIn, BY_PEOPLE, ListLink } from "./list-link";
import { formatLocalCount, formatShare, formatWait } from "./words";

export const TOTALS_CLASS = "grid grid-cols-2 gap-3 md:grid-cols-3 lg:grid-cols-6";

const wait = (ms: number | null) => (ms === null ? "–" : formatWait(ms));

export function Totals({ insights: { total, agent } }: { insights: Insights }) {
  const period = arrivedIn(total, agent);
  const decided = { ...period, ...BY_PEOPLE };
  const missed = total.expired + total.escalated + total.defaulted;
  const share = (part: number, whole: number, words: string) =>
    whole ? `${formatShare(part, whole)} ${words}` : "None in this period";
  const decisions = `of ${formatLocalCount(total.person)} by people`;

  const totals = [
    ["Reviews", formatLocalCount(total.reviews), share(total.policy, total.reviews, "decided by policy"), period],
    [
      "Waiting now",
      formatLocalCount(total.backlog),
      "whenever they arrived",
      { agent: period.agent, status: "pending" },
    ],
    ["Median decision", wait(total.median_ms), decisions, decided],
    ["90th percentile", wait(total.p90_ms), decisions, decided],
    [
      "Missed deadlines",
      formatLocalCount(missed),
      share(missed, total.reviews, "of reviews"),
      { ...period, missed: MISSES.join() },
    ],
    [
      "Failed outcomes",
      formatLocalCount(total.failed),
      share(total.failed, total.succeeded + total.failed + total.unknown, "of outcomes"),
      { ...period, outcome: "failed" },
    ],
  ] as const;

  return (
    <ul aria-label="Totals" className={TOTALS_CLASS}>
      {totals.map(([label, figure, note, filters]) => (
        <li key={label}>
          <ListLink filters={filters} className="block h-full rounded-lg border px-4 py-3 hover:bg-subtle">
            <div className="text-xs font-medium text-muted">{label}</div>
            <div className="mt-0.5 text-2xl font-semibold tracking-tight tabular-nums">{figure}</div>
            <div className="text-xs text-muted">{note}</div>
          </ListLink>
        </li>
      ))}
    </ul>
  );
}
