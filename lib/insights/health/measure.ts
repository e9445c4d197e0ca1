import { and, eq, gte, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { alerts, reviews, tasks } from "@/db/schema";
import { describeMeasure, WINDOW_DAYS } from "@/lib/audit/measures";
import { arrivedIn, countWhere, daysBefore } from "@/lib/insights/sums";
import type { ListFilters } from "@/lib/insights/types";
import { AFTER_ANSWER, instant, POSTED_SIZE } from "@/lib/reviews/store/derived";
import { kindHas } from "@/lib/reviews/store/kind-has";
import type { AfterAnswer } from "@/lib/reviews/types";
import { stateOf } from "./judge";
import { readThresholds } from "./thresholds";
import type { Health, Reading, Signal } from "./types";

const COUNT = sql`count(*)`.mapWith(Number);

/** A spike is a snapshot of the last day that is over `factor` times the window's median. */
function readSnapshots(tx: Transaction, from: Date, until: Date, factor: number, agent: string | undefined) {
  const recent = sql`created_at >= ${instant(daysBefore(until, 1))}`;
  return tx.execute<{ agent: string; sample: number; count: number; bytes: number; growth: number | null }>(sql`
    with sizes as materialized (
      select agent, created_at, ${POSTED_SIZE} as size from reviews
      where ${arrivedIn(from, until, agent)} and ${kindHas("handsOnState")}
    ), usual as (
      select agent, percentile_disc(0.5) within group (order by size) as median from sizes group by agent
    )
    select agent, count(size)::int as sample, floor(median * ${factor}::float8) as bytes,
      (count(*) filter (where ${recent} and size > median * ${factor}::float8))::int as count,
      (max(size) filter (where ${recent}))::float8 / nullif(median, 0) as growth
    from sizes join usual using (agent) group by agent, median`);
}

/** Every signal of every agent that has been active in the window, or has an alert. */
export async function measureHealth(tx: Transaction, until: Date, only?: string): Promise<Health> {
  const from = daysBefore(until, WINDOW_DAYS);
  const window = { from: from.toISOString(), until: until.toISOString() };
  const thresholds = await readThresholds(tx);

  const posted = await tx
    .select({
      agent: reviews.agent,
      after: sql<AfterAnswer | null>`${AFTER_ANSWER}`,
      reviews: COUNT,
      clarifications: countWhere(kindHas("asksQuestion")),
      degraded: countWhere(eq(reviews.degraded, true)),
    })
    .from(reviews)
    .where(arrivedIn(from, until, only))
    .groupBy(sql`1, 2`);
  const ended = await tx
    .select({ agent: tasks.agent, count: COUNT })
    .from(tasks)
    .where(and(gte(tasks.endedAt, from), only ? eq(tasks.agent, only) : undefined))
    .groupBy(tasks.agent);
  const snapshots = await readSnapshots(tx, from, until, thresholds.snapshot_size, only);
  const raised = await tx
    .select()
    .from(alerts)
    .where(only ? eq(alerts.agent, only) : undefined);

  function healthOf(agent: string): Health["agents"][number] {
    const isOwn = (row: { agent: string }) => row.agent === agent;
    const own = posted.filter(isOwn);
    const sum = (field: "reviews" | "clarifications" | "degraded") => own.reduce((all, row) => all + row[field], 0);
    const after = (what: AfterAnswer) => own.find((row) => row.after === what)?.reviews ?? 0;
    const answers = {
      unblocked: after("unblocked"),
      asked_again: after("asked_again"),
      failed: after("failed"),
      unknown: after("unknown"),
    };
    const blocked = answers.asked_again + answers.failed;
    const sizes = snapshots.find(isOwn);

    function reading(signal: Signal, count: number, sample: number, value: number | null, filters: ListFilters) {
      const measure = { agent, signal, count, sample, value, threshold: thresholds[signal] };
      const alert = raised.find((row) => isOwn(row) && row.signal === signal);
      return {
        ...measure,
        state: stateOf(measure, thresholds.minimum_sample, alert !== undefined),
        text: describeMeasure(measure),
        since: alert?.raisedAt.toISOString() ?? null,
        filters: { agent, ...window, ...filters },
      } satisfies Reading;
    }
    const rate = (signal: Signal, count: number, sample: number, filters: ListFilters) =>
      reading(signal, count, sample, sample ? (count * 100) / sample : null, filters);

    const readings = [
      rate("clarifications", sum("clarifications"), ended.find(isOwn)?.count ?? 0, { kind: "clarification" }),
      rate("answers", blocked, blocked + answers.unblocked, { after_answer: "asked_again,failed" }),
      rate("validation", sum("degraded"), sum("reviews"), { degraded: "true" }),
      reading("snapshot_size", sizes?.count ?? 0, sizes?.sample ?? 0, sizes?.growth ?? null, {
        kind: "snapshot",
        larger_than: String(sizes?.bytes ?? 0),
        from: daysBefore(until, 1).toISOString(),
      }),
    ];
    return { agent, readings, answers };
  }

  const agents = new Set([...posted, ...ended, ...raised].map(({ agent }) => agent));
  return { ...window, thresholds, agents: [...agents].sort().map(healthOf) };
}
