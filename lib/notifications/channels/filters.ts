import { isNull } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { channels } from "@/db/schema";
import type { Driver } from "@/lib/notifications/driver";
import { findDriver } from "@/lib/notifications/drivers";
import type { Route } from "@/lib/notifications/types";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import { belongsTo } from "@/lib/reviews/store/visible";

export interface RoutedChannel extends Route {
  id: string;
  createdAt: Date;
  driver: Driver;
}

/** What routing looks at. */
export type Routed = Pick<ReviewRow, "agent" | "handedTo" | "queue" | "priority" | "kind">;

/** Oldest first. */
export async function enabledChannels(db: Queryable): Promise<RoutedChannel[]> {
  const { id, type, createdAt, agent, queues, priorities, kinds } = channels;
  const rows = await db
    .select({ id, type, createdAt, agent, queues, priorities, kinds })
    .from(channels)
    .where(isNull(channels.disabledAt))
    .orderBy(channels.createdAt);
  return rows.flatMap(({ type, ...route }) => {
    const driver = findDriver(type);
    return driver ? [{ ...route, driver }] : [];
  });
}

/** An agent's channel sees what that agent sees. */
export const maySee = ({ agent }: Pick<Route, "agent">, review: Pick<Routed, "agent" | "handedTo">): boolean =>
  agent === null || belongsTo(agent, review);

const lets = <Value>(list: Value[], value: Value) => list.length === 0 || list.includes(value);

export const isRouted = (route: Route, review: Routed): boolean =>
  maySee(route, review) &&
  lets(route.queues, review.queue) &&
  lets(route.priorities, review.priority) &&
  lets(route.kinds, review.kind);
