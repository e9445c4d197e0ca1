import { and, isNotNull, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Transaction } from "@/db/client";
import { DECIDED_BY_PERSON, reviews } from "@/db/schema";
import { DECISION_TYPES, OUTCOME_STATUSES } from "@/db/types";
import { agentName } from "@/lib/agents/schemas";
import type { Actor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { CLOSED_AT, MISSED, openBetween } from "@/lib/reviews/store/derived";
import { whereDecidedBy } from "@/lib/reviews/store/filters";
import { historyScopeOf } from "@/lib/reviews/store/visible";
import { MISSES } from "@/lib/reviews/types";
import { isZone, startsOf } from "./edges";
import { arrivedIn, atOneMoment, countWhere, ofAgent, WAIT_MS, waitWithin } from "./sums";
import { DECIDERS, DEFAULT_PERIOD, GROUPINGS, type Grouping, type Insights, PERIODS, type Tally } from "./types";

const MAX_GROUPS = 100;

export const insightsQuery = z.object({
  agent: agentName.optional(),
  period: z.enum(PERIODS).default(DEFAULT_PERIOD),
  zone: z.string().max(64).refine(isZone, "Expected a time zone, such as Europe/Paris").default("UTC"),
});

const keyed = <Key extends string, Value>(keys: readonly Key[], valueFor: (key: Key) => Value) =>
  Object.fromEntries(keys.map((key) => [key, valueFor(key)])) as Record<Key, Value>;

/**
 * What the sums need of each review. `choice` and `wait` are null unless a person decided. The offset has PostgreSQL
 * work each column out once, and not for every sum.
 */
const summed = (where: SQL | undefined, step = sql`null`) => sql`(
  select ${step} as step, tool, agent, decided_by, outcome_status, ${MISSED} as missed,
    case when ${DECIDED_BY_PERSON} then decision_type end as choice,
    case when ${DECIDED_BY_PERSON} then ${WAIT_MS} end as wait
  from reviews where ${where} offset 0) as reviews`;

const DECISIONS = {
  ...keyed(DECISION_TYPES, (type) => countWhere(sql`choice = ${type}`)),
  median_ms: waitWithin(0.5, sql`wait`),
  p90_ms: waitWithin(0.9, sql`wait`),
};

const TALLY = {
  reviews: sql`count(*)`.mapWith(Number),
  ...DECISIONS,
  ...keyed(DECIDERS, (decider) => countWhere(whereDecidedBy(decider))),
  ...keyed(MISSES, (miss) => countWhere(sql`missed = ${miss}`)),
  ...keyed(OUTCOME_STATUSES, (status) => countWhere(sql`outcome_status = ${status}`)),
};

const NOTHING = {
  ...keyed(["reviews", ...DECISION_TYPES, ...DECIDERS, ...MISSES, ...OUTCOME_STATUSES], () => 0),
  median_ms: null,
  p90_ms: null,
};

/** Steps count from 1, and 0 is before the first. The times are literals, so that the expression can be grouped by. */
const stepOf = (time: SQL, edges: Date[]) =>
  sql<
    number | null
  >`width_bucket(${time}, ${sql.raw(`'{${edges.map((edge) => edge.toISOString())}}'`)}::timestamptz[])`;

/** The largest groups of each grouping, from one pass over the period. */
async function readGroups(tx: Transaction, inPeriod: SQL | undefined): Promise<Insights["groups"]> {
  const grouping = sql<Grouping>`case 0
    when grouping(tool) then 'tool' when grouping(agent) then 'agent' else 'operator' end`;
  const name = sql`coalesce(tool, agent, decided_by)`.mapWith(reviews.tool);
  const place = sql`row_number() over (partition by ${grouping} order by count(*) desc, ${name})`;
  const rows = await tx
    .select({
      grouping,
      groups: sql`count(*) over (partition by ${grouping})`.mapWith(Number),
      item: { name, decisions: TALLY.reviews, ...DECISIONS },
    })
    .from(summed(and(inPeriod, DECIDED_BY_PERSON)))
    .groupBy(sql`grouping sets (tool, agent, decided_by)`)
    .having(isNotNull(name))
    .orderBy(place)
    .limit(MAX_GROUPS * GROUPINGS.length);
  return keyed(GROUPINGS, (wanted) => {
    const own = rows.filter((row) => row.grouping === wanted);
    return { items: own.slice(0, MAX_GROUPS).map(({ item }) => item), count: own[0]?.groups ?? 0 };
  });
}

/** Every query is bounded by the period and has an index for it, so older reviews cost nothing. */
export async function readInsights(actor: Actor, input: unknown): Promise<Insights> {
  authorize(actor, "insights.read");
  const { period, zone, agent } = parseInput(insightsQuery, input);
  const scope = historyScopeOf(actor);

  return atOneMoment(async (tx, until) => {
    const starts = startsOf(period, zone, until);
    const [from = until] = starts;
    const inPeriod = and(arrivedIn(from, until, agent), scope);
    const arrived = stepOf(sql`created_at`, starts);
    const closed = stepOf(CLOSED_AT, starts);

    const tallies = await tx
      .select({ step: sql<number | null>`step`, sums: TALLY })
      .from(summed(inPeriod, arrived))
      .groupBy(sql`rollup (step)`);
    // Most reviews close in the step that they arrived in, and are in no backlog.
    const waits = await tx
      .select({ arrived, closed, count: TALLY.reviews })
      .from(reviews)
      .where(and(openBetween(from, until), sql`${arrived} is distinct from ${closed}`, ofAgent(agent), scope))
      .groupBy(sql`1, 2`);

    const backlogAfter = (step: number) =>
      waits
        .filter((wait) => (wait.arrived ?? 0) <= step && (wait.closed ?? Infinity) > step)
        .reduce((sum, { count }) => sum + count, 0);
    const tally = (step: number | null, start: Date, end: Date): Tally => ({
      from: start.toISOString(),
      until: end.toISOString(),
      ...(tallies.find((row) => row.step === step)?.sums ?? NOTHING),
      backlog: backlogAfter(step ?? starts.length),
    });

    return {
      agent: agent ?? null,
      step: period === "24h" ? "hour" : "day",
      total: tally(null, from, until),
      steps: starts.map((start, index) => tally(index + 1, start, starts[index + 1] ?? until)),
      groups: await readGroups(tx, inPeriod),
    };
  });
}
