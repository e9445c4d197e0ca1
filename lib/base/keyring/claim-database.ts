import { createHmac } from "node:crypto";
import type { Queryable } from "@/db/client";
import { install } from "@/db/schema";
import { runtime } from "@/lib/base/runtime";
import { decrypt } from "./encrypt";
import { otherInstallSecrets } from "./install-secrets";

export const fingerprintOf = (secret: string): string =>
  createHmac("sha256", secret).update("holdshort secret fingerprint").digest("hex");

/** The owner of the encrypted list. */
export const EARLIER_SECRETS = "earlier secrets";

/** Takes up the secret that the database is tied to, if this process has it. It never goes back to an earlier one. */
async function adoptInstallSecret(db: Queryable): Promise<boolean> {
  const [row] = await db.select().from(install);
  if (!row) return true;
  const others = otherInstallSecrets();
  const fits = (secret: string) => fingerprintOf(secret) === row.secretFingerprint && !others.earlier.includes(secret);
  const secret = fits(runtime().secret) ? runtime().secret : others.offered().find(fits);
  if (!secret) return false;
  if (row.earlierSecrets !== others.stored) {
    others.earlier = row.earlierSecrets ? JSON.parse(decrypt(row.earlierSecrets, EARLIER_SECRETS)) : [];
    others.stored = row.earlierSecrets;
  }
  runtime().secret = secret;
  return true;
}

/** Ties a new database to this process's secret. False if it is tied to another, whose tokens would not verify here. */
export async function claimDatabase(): Promise<boolean> {
  const { db, secret } = runtime();
  await db
    .insert(install)
    .values({ secretFingerprint: fingerprintOf(secret) })
    .onConflictDoNothing();
  return adoptInstallSecret(db);
}

/** Catches up with a rotation. */
export async function followInstallSecret(db: Queryable = runtime().db): Promise<void> {
  if (!(await adoptInstallSecret(db)))
    throw new Error("The database is now tied to another secret. Restart this process with it in HOLDSHORT_SECRET.");
}
