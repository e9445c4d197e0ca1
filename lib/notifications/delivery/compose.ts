import { and, eq, inArray } from "drizzle-orm";
import { audit, deliveries, reviews } from "@/db/schema";
import { presentAuditRow } from "@/lib/audit/present";
import { parseStored } from "@/lib/base/json/parse";
import { valueAt } from "@/lib/base/json/pointer";
import { runtime } from "@/lib/base/runtime";
import { SYSTEM } from "@/lib/base/system-actors";
import type { ChannelRow } from "@/lib/notifications/channels/read-channels";
import { maySee } from "@/lib/notifications/channels/routes";
import { READER } from "@/lib/notifications/reader";
import type { DeliveryRow, HeadNotice, Notice, Reason, ReviewNotice } from "@/lib/notifications/types";
import { presentHead, presentListed } from "@/lib/reviews/core/present";
import { ORDER_BY } from "@/lib/reviews/store/order";
import { loadReview, type PayloadRow } from "@/lib/reviews/store/read-review";
import { alertNotice } from "./alerts";
import { type Closure, isForAttention, isLink } from "./deliveries";
import { headNotice } from "./heads";

const DIGEST_LENGTH = 20;
const MAX_TRACE_URL_LENGTH = 2000;

const dropped = (detail: string): Closure => ({ state: "dropped", detail });

function traceUrlOf({ payload, maskedPayload }: PayloadRow): string | null {
  const text = maskedPayload ?? payload;
  const value = text.includes('"trace_url"') ? valueAt(parseStored(text), ["trace_url"]) : null;
  const url = typeof value === "string" && value.length <= MAX_TRACE_URL_LENGTH ? URL.parse(value) : null;
  return url?.protocol === "https:" || url?.protocol === "http:" ? url.href : null;
}

async function reviewNotice(channel: ChannelRow, delivery: DeliveryRow, reason: Reason): Promise<Notice | Closure> {
  const { db } = runtime();
  const [cause] = await db
    .select()
    .from(audit)
    .where(eq(audit.id, delivery.auditId ?? 0));
  if (!cause?.reviewId) return dropped("Its audit row is gone.");
  const { row, payload } = await loadReview(db, SYSTEM, cause.reviewId);
  if (!maySee(channel, row)) return dropped("The channel's agent may no longer see the review.");
  if (isForAttention(reason) && row.status !== "pending") return dropped("The review ended first.");
  if (reason === "ended" && row.status === "pending") return dropped("The review was reopened first.");
  const review = presentListed(READER, row, payload);
  // The reason quotes the rule, which is withheld from agents.
  if (channel.agent !== null) review.policy = { ...review.policy, reason: null };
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

/** The notice as things stand now, or why there no longer is one. */
export async function composeNotice(
  channel: ChannelRow,
  delivery: DeliveryRow,
): Promise<Notice | HeadNotice | Closure> {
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
      return reviewNotice(channel, delivery, delivery.reason);
  }
}
