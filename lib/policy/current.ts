import { desc } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { policies } from "@/db/schema";
import { processState } from "@/lib/base/runtime";
import { compilePolicy, type Policy } from "./compile";
import { loadVersion } from "./versions";

/** How long a replica may go on with a policy before it asks whether there is a newer one. */
const TRUSTED_MS = 500;

const cache = () =>
  processState("policy", () => ({ policy: null as Policy | null, stamp: "", askedAt: -Infinity, changes: 0 }));

/** The policy in force. Inside a transaction, pass it as `db`: waiting for a second connection could starve the pool. */
export async function currentPolicy(db: Queryable): Promise<Policy> {
  const state = cache();
  const { changes } = state;
  const askedAt = performance.now();
  if (state.policy && askedAt - state.askedAt < TRUSTED_MS) return state.policy;
  const [latest] = await db
    .select({ version: policies.version, at: policies.appliedAt })
    .from(policies)
    .orderBy(desc(policies.version))
    .limit(1);
  // After a restore the version may be a lower one, or the same number with other rules.
  const stamp = `${latest?.version} ${latest?.at.getTime()}`;
  const policy =
    (state.stamp === stamp && state.policy) ||
    compilePolicy(latest?.version ?? null, (await loadVersion(db, latest?.version ?? 0)).document);
  // A request that began later may have loaded a newer one meanwhile.
  if (state.changes === changes && askedAt > state.askedAt) Object.assign(state, { policy, stamp, askedAt });
  return policy;
}

/** Call it once a new policy is committed, so that it holds in this process at once. */
export function forgetPolicy(): void {
  const state = cache();
  state.askedAt = -Infinity;
  state.changes++;
}
