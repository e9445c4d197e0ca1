import { install } from "@/db/schema";
import { runtime } from "@/lib/base/runtime";

/** That of the secret which the database is tied to, if it is tied to one. It works before migrations that are due. */
export async function storedFingerprint(): Promise<string | undefined> {
  const [row] = await runtime().db.select({ fingerprint: install.secretFingerprint }).from(install);
  return row?.fingerprint;
}
