import { isNull } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { channels } from "@/db/schema";
import { processState } from "@/lib/base/runtime";
import type { Driver } from "@/lib/notifications/driver";
import { findDriver } from "@/lib/notifications/drivers";
import type { Route } from "@/lib/notifications/types";
import type { ReviewRow } from "@/lib/reviews/store/read-review";

export interface RoutedChannel extends Route {
  id: string;
  driver: Driver;
}

/** How long a replica may go on with the channels it knows. Without any, a review then costs no query at all. */
const TRUSTED_MS = 500;

const cache = () => processState("channels", () => ({ known: [] as RoutedChannel[], askedAt: -Infinity, changes: 0 }));

/** Oldest first. Inside a transaction, pass it as `db`: waiting for a second connection could starve the pool. */
export async function enabledChannels(db: Queryable): Promise<RoutedChannel[]> {
  const state = cache();
  const { changes } = state;
  const askedAt = performance.now();
  if (askedAt - state.askedAt < TRUSTED_MS) return state.known;
  const { id, type, agent, queues, priorities, kinds } = channels;
  const rows = await db
    .select({ id, type, agent, queues, priorities, kinds })
    .from(channels)
    .where(isNull(channels.disabledAt))
    .orderBy(channels.createdAt);
  const known = rows.flatMap(({ type, ...route }) => {
    const driver = findDriver(type);
    return driver ? [{ ...route, driver }] : [];
  });
  if (state.changes === changes) Object.assign(state, { known, askedAt });
  return known;
}

/** Call it once a change to a channel is committed, so that it holds in this process at once. */
export function forgetChannels(): void {
  const state = cache();
  state.askedAt = -Infinity;
  state.changes++;
}

/** An agent's channel sees what that agent sees. */
export const maySee = ({ agent }: Pick<Route, "agent">, review: ReviewRow): boolean =>
  agent === null || agent === review.agent || agent === review.handedTo;

const lets = <Value>(list: Value[], value: Value) => list.length === 0 || list.includes(value);

export const isRouted = (route: Route, review: ReviewRow): boolean =>
  maySee(route, review) &&
  lets(route.queues, review.queue) &&
  lets(route.priorities, review.priority) &&
  lets(route.kinds, review.kind);
