import type { audit } from "@/db/schema";
import type { AuditRow } from "./types";

export const presentAuditRow = (row: typeof audit.$inferSelect): AuditRow =>
  ({
    id: row.id,
    at: row.at.toISOString(),
    action: row.action,
    actor: { type: row.actorType, id: row.actorId, name: row.actorName },
    review_id: row.reviewId,
    data: row.data,
  }) as AuditRow;
