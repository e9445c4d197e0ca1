// The table of deliveries is their queue. A replica leases the ones that it sends, and renews the leases while it works.
import { and, inArray, isNotNull, type SQL, sql } from "drizzle-orm";
import { channels, deliveries } from "@/db/schema";
import { runtime } from "@/lib/base/runtime";
import type { DeliveryRow } from "@/lib/notifications/types";

/** After a crash, another replica sends the delivery once this has passed. */
const LEASE_END = sql`now() + interval '15 seconds'`;
export const RENEW_MS = 3000;

/** The mail of an account's link has a job of its own. */
const DUE = sql`state in ('queued', 'retrying') and due_at <= now() and reason not in ('invitation', 'reset')
  and (leased_until is null or leased_until < now())`;

/** One that was dropped during its attempt is still being sent, and holds up its line too. */
const IS_FIRST_IN_LINE = sql`not exists (
  select from deliveries ahead
  where ahead.review_id = due.review_id and ahead.channel_id = due.channel_id
    and ahead.recipient is not distinct from due.recipient
    and (ahead.leased_until > now() or (ahead.number < due.number and ahead.state in ('queued', 'retrying')))
  offset 0)`;

const PRIORITIES = sql`enum_range(null::level)`;

export const channelsWithWork = () =>
  runtime()
    .db.select({ id: channels.id })
    .from(channels)
    .where(
      sql`exists (select from deliveries where channel_id = channels.id and priority = any (${PRIORITIES}) and ${DUE} offset 0)`,
    );

/** Leases up to `count` of a channel's due deliveries, most urgent first, and at most one of each line. */
export const leaseDue = (channelId: string, count: number): Promise<DeliveryRow[]> =>
  runtime()
    .db.update(deliveries)
    .set({ leasedUntil: LEASE_END })
    .where(sql`id = any (array(
      select next.id from unnest(${PRIORITIES}) as urgency, lateral (
        select id from deliveries due
        where channel_id = ${channelId} and priority = urgency and ${DUE} and ${IS_FIRST_IN_LINE}
        order by due_at, number limit ${count} for no key update skip locked
      ) as next limit ${count}))`)
    .returning();

/** It waits for no row, so it cannot deadlock. One that is locked is renewed the next time. */
async function setLeases(ids: string[], leasedUntil: SQL | null): Promise<void> {
  if (ids.length === 0) return;
  const { db } = runtime();
  const held = db
    .select({ id: deliveries.id })
    .from(deliveries)
    .where(and(inArray(deliveries.id, ids), isNotNull(deliveries.leasedUntil)))
    .for("no key update", { skipLocked: true });
  await db.update(deliveries).set({ leasedUntil }).where(inArray(deliveries.id, held));
}

export const renewLeases = (ids: string[]): Promise<void> => setLeases(ids, LEASE_END);
export const endLeases = (ids: string[]): Promise<void> => setLeases(ids, null);
