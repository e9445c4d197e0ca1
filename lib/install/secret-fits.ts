import { install } from "@/db/schema";
import { runtime } from "@/lib/runtime";
import { fingerprintOf } from "./claim-database";

/** Whether a start would be let in with this process's secret. It ties the database to none. */
export async function secretFits(): Promise<boolean> {
  const { db, secret } = runtime();
  const [row] = await db.select().from(install);
  return !row || row.secretFingerprint === fingerprintOf(secret);
}
