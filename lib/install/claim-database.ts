import { createHmac } from "node:crypto";
import { install } from "@/db/schema";
import { runtime } from "@/lib/runtime";

export const fingerprintOf = (secret: string): string =>
  createHmac("sha256", secret).update("holdshort secret fingerprint").digest("hex");

/** Ties a new database to this process's secret. False if it is tied to another, whose tokens would not verify here. */
export async function claimDatabase(): Promise<boolean> {
  const { db, secret } = runtime();
  const secretFingerprint = fingerprintOf(secret);
  await db.insert(install).values({ secretFingerprint }).onConflictDoNothing();
  const [row] = await db.select().from(install);
  return row?.secretFingerprint === secretFingerprint;
}
