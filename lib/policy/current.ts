import { desc } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { policies } from "@/db/schema";
import { timedCache } from "@/lib/base/cache";
import { processState } from "@/lib/base/runtime";
import { type Policy, preparePolicy } from "./compile";
import { loadVersion } from "./versions";

const inForce = timedCache<Policy>("policy in force", { ttl: 500, max: 1 });
const compiled = () => processState("compiled policy", (): { stamp?: string; policy?: Policy } => ({}));

async function load(db: Queryable): Promise<Policy> {
  const [latest] = await db
    .select({ version: policies.version, at: policies.appliedAt })
    .from(policies)
    .orderBy(desc(policies.version))
    .limit(1);
  // After a restore the version may be a lower one, or the same number with other rules.
  const stamp = `${latest?.version} ${latest?.at.getTime()}`;
  const last = compiled();
  if (last.policy && last.stamp === stamp) return last.policy;
  const policy = await preparePolicy(latest?.version ?? null, (await loadVersion(db, latest?.version ?? 0)).document);
  Object.assign(last, { stamp, policy });
  return policy;
}

/** The policy in force. Inside a transaction, pass it as `db`: waiting for a second connection could starve the pool. */
export const currentPolicy = (db: Queryable): Promise<Policy> => inForce("policy", () => load(db));
