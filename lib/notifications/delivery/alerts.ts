import { and, eq, isNull } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { alerts, audit, channels } from "@/db/schema";
import { describeMeasure, SIGNAL_NAMES } from "@/lib/audit/measures";
import { presentAuditRow } from "@/lib/audit/present";
import { runtime } from "@/lib/base/runtime";
import { findDriver } from "@/lib/notifications/drivers";
import type { AlertNotice, DeliveryRow } from "@/lib/notifications/types";
import { addDeliveries, type Closure } from "./deliveries";

/** Alerts are for those who watch the whole install, so a channel of one agent or of certain queues gets none. */
export async function queueAlert(tx: Transaction, auditId: number): Promise<void> {
  const shared = await tx
    .select()
    .from(channels)
    .where(and(isNull(channels.disabledAt), isNull(channels.agent)))
    .orderBy(channels.createdAt);
  for (const { id: channelId, type, queues, settings } of shared) {
    const driver = findDriver(type);
    if (!driver || queues.length || (driver.takesAlerts && !driver.takesAlerts(settings))) continue;
    const recipients = (await driver.alertRecipients?.(tx)) ?? [null];
    await addDeliveries(
      tx,
      recipients.map((recipient) => ({ channelId, recipient, reason: "alert", reviewId: null, auditId })),
    );
  }
}

export async function alertNotice({ auditId }: DeliveryRow): Promise<AlertNotice | Closure> {
  const { db, publicUrl } = runtime();
  const rows = await db
    .select()
    .from(audit)
    .where(eq(audit.id, auditId ?? 0));
  const [cause] = rows.map(presentAuditRow);
  if (cause?.action !== "alert.raised" && cause?.action !== "alert.cleared")
    return { state: "dropped", detail: "Its audit row is gone." };
  // A late retry must not follow the news of its own end.
  if (cause.action === "alert.raised" && !(await db.$count(alerts, eq(alerts.auditId, cause.id))))
    return { state: "dropped", detail: "The signal recovered first." };

  const { agent, signal } = cause.data;
  const isCleared = cause.action === "alert.cleared";
  return {
    type: "alert",
    cause,
    alertId: isCleared ? cause.data.alert_id : cause.id,
    title: `${isCleared ? "Recovered" : "Alert"} for ${agent}: ${SIGNAL_NAMES[signal].toLowerCase()}`,
    text: describeMeasure(cause.data),
    url: `${publicUrl}/insights?agent=${agent}&period=7d`,
  };
}
