import { max } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { policies } from "@/db/schema";
import { processState } from "@/lib/runtime";
import { compilePolicy, type Policy } from "./compile";
import { loadVersion } from "./versions";

/** How long a replica may go on with a policy before it asks whether there is a newer one. */
const TRUSTED_MS = 500;

const cache = () => processState("policy", () => ({ policy: null as Policy | null, askedAt: -Infinity }));

/** The policy in force. Inside a transaction, pass it as `db`: waiting for a second connection could starve the pool. */
export async function currentPolicy(db: Queryable): Promise<Policy> {
  const state = cache();
  const now = performance.now();
  if (state.policy && now - state.askedAt < TRUSTED_MS) return state.policy;
  const [latest] = await db.select({ version: max(policies.version) }).from(policies);
  const version = latest?.version ?? null;
  if (!state.policy || (state.policy.version ?? 0) < (version ?? 0)) {
    const policy = compilePolicy(version, (await loadVersion(db, version ?? 0)).document);
    // A request that began later may have loaded a newer one meanwhile.
    if ((state.policy?.version ?? 0) <= (version ?? 0)) state.policy = policy;
  }
  state.askedAt = Math.max(state.askedAt, now);
  return state.policy as Policy;
}

/** Puts a policy that this process has just stored in force here at once. */
export function adoptPolicy(policy: Policy): void {
  const state = cache();
  if ((state.policy?.version ?? 0) < (policy.version ?? 0)) state.policy = policy;
}
