import { isNull } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { channels } from "@/db/schema";
import type { Driver } from "@/lib/notifications/driver";
import { findDriver } from "@/lib/notifications/drivers";
import type { Filter } from "@/lib/notifications/types";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import { belongsTo } from "@/lib/reviews/store/visible";

export interface EnabledChannel extends Filter {
  id: string;
  createdAt: Date;
  driver: Driver;
}

/** What a filter looks at. */
export type Filtered = Pick<ReviewRow, "agent" | "handedTo" | "queue" | "priority" | "kind">;

/** Oldest first. */
export async function enabledChannels(db: Queryable): Promise<EnabledChannel[]> {
  const { id, type, createdAt, agent, queues, priorities, kinds } = channels;
  const rows = await db
    .select({ id, type, createdAt, agent, queues, priorities, kinds })
    .from(channels)
    .where(isNull(channels.disabledAt))
    .orderBy(channels.createdAt);
  return rows.flatMap(({ type, ...filter }) => {
    const driver = findDriver(type);
    return driver ? [{ ...filter, driver }] : [];
  });
}

/** An agent's channel sees what that agent sees. */
export const maySee = ({ agent }: Pick<Filter, "agent">, review: Pick<Filtered, "agent" | "handedTo">): boolean =>
  agent === null || belongsTo(agent, review);

const lets = <Value>(list: Value[], value: Value) => list.length === 0 || list.includes(value);

export const passesFilter = (filter: Filter, review: Filtered): boolean =>
  maySee(filter, review) &&
  lets(filter.queues, review.queue) &&
  lets(filter.priorities, review.priority) &&
  lets(filter.kinds, review.kind);
