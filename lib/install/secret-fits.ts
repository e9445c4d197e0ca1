import { install } from "@/db/schema";
import { runtime } from "@/lib/runtime";
import { fingerprintOf } from "./claim-database";

/** Whether a start would be let in with one of these. It ties the database to none. */
export async function secretFits(secrets: string[]): Promise<boolean> {
  const [row] = await runtime().db.select().from(install);
  return !row || secrets.some((secret) => fingerprintOf(secret) === row.secretFingerprint);
}
