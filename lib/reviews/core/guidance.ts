import type { Queryable } from "@/db/client";
import { currentPolicy } from "@/lib/policy/current";
import type { Guidance } from "@/lib/policy/types";
import { loadVersion } from "@/lib/policy/versions";
import type { Routing } from "@/lib/reviews/types";

/** It is read from the version that routed the review, which its audit rows name, so they tell what the decider was shown. */
export async function guidanceFor(db: Queryable, { version, guided }: Routing): Promise<Guidance[]> {
  if (!guided || version === null) return [];
  const inForce = await currentPolicy(db);
  const { rules } = inForce.version === version ? inForce : (await loadVersion(db, version)).document;
  return rules.flatMap(({ name, guidance }) =>
    guidance && guided.includes(name) ? { rule: name, text: guidance } : [],
  );
}
