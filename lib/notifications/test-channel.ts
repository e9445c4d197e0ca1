import { randomUUID } from "node:crypto";
import { sql } from "drizzle-orm";
import { deliveries } from "@/db/schema";
import { authorize } from "@/lib/access/permissions";
import type { UserActor } from "@/lib/access/types";
import { recordAudit } from "@/lib/audit/record";
import { runtime } from "@/lib/runtime";
import { attempt, detailOf, noteHealth } from "./attempt";
import { driverOf, lockChannel, subjectOf } from "./channels";
import type { TestNotice, TestResult } from "./types";

/** Makes one attempt now, past the queue and even for a disabled channel, and says how it went. */
export async function testChannel(admin: UserActor, id: string): Promise<TestResult> {
  authorize(admin, "install.configure");
  const { db, publicUrl } = runtime();
  const channel = await lockChannel(db, id);
  const deliveryId = randomUUID();
  const recipient = driverOf(channel).recipients ? admin.email : null;
  const url = `${publicUrl}/settings/channels`;
  const notice: TestNotice = { type: "test", by: admin.email, at: new Date().toISOString(), url };
  const result = await attempt(channel, { deliveryId, notice, recipient, memory: null });
  const delivered = result.status === "delivered";
  const detail = detailOf(result);
  await db.transaction(async (tx) => {
    await noteHealth(tx, id, result);
    await tx.insert(deliveries).values({
      id: deliveryId,
      channelId: id,
      recipient,
      reason: "test",
      state: delivered ? "delivered" : "failed",
      attempts: 1,
      attemptedAt: sql`now()`,
      detail,
    });
    await recordAudit(tx, admin, { action: "channel.tested", data: { ...subjectOf(channel), delivered } });
  });
  return { delivered, detail };
}
