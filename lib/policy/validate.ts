import { authorize } from "@/lib/access/permissions";
import type { Actor } from "@/lib/access/types";
import { runtime } from "@/lib/runtime";
import { readPolicy } from "./read";
import { requireKnownAgents } from "./vet";

/** Refuses what `applyPolicy` would refuse as invalid. It tries no reviews, so it is quick enough to follow typing. */
export async function validatePolicy(actor: Actor, content: string): Promise<void> {
  authorize(actor, "install.configure");
  await requireKnownAgents(runtime().db, readPolicy(content));
}
