import type { Transaction } from "@/db/client";
import { audit } from "@/db/schema";
import type { Actor } from "@/lib/base/actors";
import { bypassCaches } from "@/lib/base/cache";
import { refOf } from "@/lib/base/system-actors";
import { splitText } from "./text";
import type { AuditEvent } from "./types";

export type NewAuditRow = typeof audit.$inferInsert;

export function auditRowOf(actor: Actor, event: AuditEvent, reviewId?: string): NewAuditRow {
  const { type, id, name } = refOf(actor);
  const { action, data } = event;
  const agent = "agent" in data ? data.agent : type === "agent" ? name : null;
  const tool = "tool" in data ? data.tool : null;
  return {
    action,
    actorType: type,
    actorId: id ?? null,
    actorName: name,
    reviewId,
    agent: agent ?? null,
    tool: tool ?? null,
    ...splitText(event),
  };
}

/** Takes the transaction of the change itself, so that neither is stored without the other. */
export async function recordAudit(tx: Transaction, actor: Actor, event: AuditEvent, reviewId?: string): Promise<void> {
  await tx.insert(audit).values(auditRowOf(actor, event, reviewId));
  // Every change to a key, a user or the policy passes here, and an agent's own reports never are one.
  if (actor.type !== "agent") bypassCaches();
}
