import { randomUUID } from "node:crypto";
import { sql } from "drizzle-orm";
import { deliveries } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Caller } from "@/lib/base/actors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { refOf } from "@/lib/base/system-actors";
import { driverOf, lockChannel, subjectOf } from "@/lib/notifications/channels/read-channels";
import type { TestNotice, TestResult } from "@/lib/notifications/types";
import { attempt, detailOf, noteHealth } from "./attempt";

/** Makes one attempt now, past the queue and even for a disabled channel, and says how it went. */
export async function testChannel(admin: Caller, id: string): Promise<TestResult> {
  authorize(admin, "install.configure");
  const { name: email } = refOf(admin);
  const { db, publicUrl } = runtime();
  const channel = await lockChannel(db, id);
  const deliveryId = randomUUID();
  const recipient = driverOf(channel).recipients ? email : null;
  const url = `${publicUrl}/settings/channels`;
  const notice: TestNotice = { type: "test", by: email, at: new Date().toISOString(), url };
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
