import { and, desc, eq, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { alerts, audit } from "@/db/schema";
import type { AlertEvent } from "@/lib/audit/actions/health";
import { recordAudit } from "@/lib/audit/record";
import { repeat } from "@/lib/base/repeat";
import { runtime } from "@/lib/base/runtime";
import { SYSTEM } from "@/lib/base/system-actors";
import { beginSums } from "@/lib/insights/sums";
import { queueAlert } from "@/lib/notifications/delivery/alerts";
import { found } from "@/lib/reviews/store/read-review";
import { measureHealth } from "./measure";
import type { Reading } from "./types";

const CHECK_MS = 60_000;

/** Returns the audit row's id. Only the holder of the check's lock writes these actions, so the latest is its own. */
async function announce(tx: Transaction, event: AlertEvent): Promise<number> {
  await recordAudit(tx, SYSTEM, event);
  const { id } = found(
    await tx
      .select({ id: audit.id })
      .from(audit)
      .where(eq(audit.action, event.action))
      .orderBy(desc(audit.id))
      .limit(1),
  );
  await queueAlert(tx, id);
  return id;
}

async function follow(tx: Transaction, { state, since, text, filters, ...measure }: Reading): Promise<void> {
  const { agent, signal } = measure;
  if (state === "alert" && !since) {
    const auditId = await announce(tx, { action: "alert.raised", data: measure });
    await tx.insert(alerts).values({ agent, signal, auditId });
  } else if (since && (state === "fine" || state === "too_few")) {
    const same = and(eq(alerts.agent, agent), eq(alerts.signal, signal));
    const { auditId } = found(await tx.delete(alerts).where(same).returning());
    await announce(tx, { action: "alert.cleared", data: { ...measure, alert_id: auditId } });
  }
}

/** Raises and clears alerts, each with its audit row and its deliveries, unless another replica is doing so. */
export async function checkHealth(): Promise<void> {
  await runtime().db.transaction(
    async (tx) => {
      const [turn] = await tx.execute(sql`select pg_try_advisory_xact_lock(hashtext('holdshort health')) as taken`);
      if (!turn?.taken) return;
      const { agents } = await measureHealth(tx, await beginSums(tx));
      for (const reading of agents.flatMap(({ readings }) => readings)) await follow(tx, reading);
    },
    // It must see what the lock's last holder committed, whatever the database's default.
    { isolationLevel: "read committed" },
  );
}

export const startCheckingHealth = (): (() => Promise<void>) => repeat("the health check", CHECK_MS, checkHealth);
