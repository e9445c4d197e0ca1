import { and, eq, inArray } from "drizzle-orm";
import { audit, deliveries, reviews } from "@/db/schema";
import { presentAuditRow } from "@/lib/audit/present";
import { parseStored } from "@/lib/base/json/parse";
import { valueAt } from "@/lib/base/json/pointer";
import { runtime } from "@/lib/base/runtime";
import { SYSTEM } from "@/lib/base/system-actors";
import { KEPT_FROM_AGENTS } from "@/lib/events/audience";
import { type EventRow, presentEvent, selectEvents } from "@/lib/events/present";
import { maySee } from "@/lib/notifications/channels/filters";
import { type ChannelRow, driverOf } from "@/lib/notifications/channels/read-channels";
import { READER } from "@/lib/notifications/reader";
import type { DeliveryRow, EventNotice, HeadNotice, Notice, Reason, ReviewNotice } from "@/lib/notifications/types";
import { presentHead, presentListed } from "@/lib/reviews/core/present";
import { ORDER_BY } from "@/lib/reviews/store/order";
import { loadReview, type PayloadRow } from "@/lib/reviews/store/read-review";
import { shownPayload } from "@/lib/reviews/store/secrets";
import { alertNotice } from "./alerts";
import { type Closure, ENDED_FIRST, isForAttention, isLink, REOPENED_FIRST } from "./deliveries";
import { headNotice } from "./heads";

const DIGEST_LENGTH = 20;
const MAX_TRACE_URL_LENGTH = 2000;

const dropped = (detail: string): Closure => ({ state: "dropped", detail });

function traceUrlOf(stored: PayloadRow): string | null {
  const text = shownPayload(stored);
  const value = text.includes('"trace_url"') ? valueAt(parseStored(text), ["trace_url"]) : null;
  const url = typeof value === "string" && value.length <= MAX_TRACE_URL_LENGTH ? URL.parse(value) : null;
  return url?.protocol === "https:" || url?.protocol === "http:" ? url.href : null;
}

async function reviewNotice(delivery: DeliveryRow, reason: Reason): Promise<Notice | Closure> {
  const { db } = runtime();
  const [cause] = await db
    .select()
    .from(audit)
    .where(eq(audit.id, delivery.auditId ?? 0));
  if (!cause?.reviewId) return dropped("Its audit row is gone.");
  const { row, payload } = await loadReview(db, SYSTEM, cause.reviewId);
  if (isForAttention(reason) && row.status !== "pending") return ENDED_FIRST;
  if (reason === "ended" && row.status === "pending") return REOPENED_FIRST;
  const review = presentListed(READER, row, payload);
  const event = presentAuditRow(cause);
  if (event.action === "audit.damaged") return dropped("Its audit row is damaged.");
  return { type: "review", reason, cause: event as ReviewNotice["cause"], review, traceUrl: traceUrlOf(payload) };
}

async function digestNotice(digest: DeliveryRow): Promise<Notice | Closure> {
  const { db, publicUrl } = runtime();
  const gathered = db.select({ id: deliveries.reviewId }).from(deliveries).where(eq(deliveries.digestId, digest.id));
  const pending = and(inArray(reviews.id, gathered), eq(reviews.status, "pending"));
  const rows = await db
    .select()
    .from(reviews)
    .where(pending)
    .orderBy(...ORDER_BY.priority)
    .limit(DIGEST_LENGTH);
  if (!rows.length) return dropped("All of its reviews ended first.");
  const total = rows.length < DIGEST_LENGTH ? rows.length : Math.max(rows.length, await db.$count(reviews, pending));
  return { type: "digest", reviews: rows.map((row) => presentHead(READER, row)), total, url: `${publicUrl}/` };
}

function eventNotice(channel: ChannelRow, found: EventRow | undefined): EventNotice | Closure {
  if (!found) return dropped("Its audit row is gone.");
  if (!maySee(channel, found.row)) return dropped("The channel's agent may no longer see the review.");
  const event = presentEvent(found, channel.agent);
  if (event.type === "audit.damaged") return dropped("Its audit row is damaged.");
  const isKept = channel.agent !== null && KEPT_FROM_AGENTS.includes(event.type);
  return isKept ? dropped("This event is not for the agent to see.") : { type: "event", event };
}

async function composeNotice(delivery: DeliveryRow): Promise<Notice | HeadNotice | Closure> {
  if (isLink(delivery.reason)) return dropped("A link is sent only by its own job.");
  switch (delivery.reason) {
    case "digest":
      return digestNotice(delivery);
    case "alert":
      return alertNotice(delivery);
    case "head":
      return headNotice();
    case "test":
      return dropped("A test is sent only while its admin waits.");
    default:
      return reviewNotice(delivery, delivery.reason);
  }
}

/** Gives a delivery's notice as things stand now, or why there no longer is one. */
export type Compose = (delivery: DeliveryRow) => Promise<Notice | EventNotice | HeadNotice | Closure>;

/** A program gets every event, so those of all the deliveries are read at once. */
export async function composerFor(channel: ChannelRow, leased: DeliveryRow[]): Promise<Compose> {
  if (!driverOf(channel).events) return composeNotice;
  const auditIds = leased.flatMap(({ auditId }) => auditId ?? []);
  const rows = await selectEvents(runtime().db).where(inArray(audit.id, auditIds));
  const events = new Map<number | null, EventRow>(rows.map((row) => [row.entry.id, row]));
  return async (delivery) =>
    delivery.reason === "changed" ? eventNotice(channel, events.get(delivery.auditId)) : composeNotice(delivery);
}
