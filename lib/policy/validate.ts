import type { Actor } from "@/lib/base/actors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { readPolicy } from "./read";
import { requirePassingTests } from "./tests";
import { requireKnownAgents } from "./vet";

/** Refuses what `applyPolicy` would refuse as invalid. It tries no reviews, so it is quick enough to follow typing. */
export async function validatePolicy(actor: Actor, content: string): Promise<void> {
  authorize(actor, "install.configure");
  const read = readPolicy(content);
  await requireKnownAgents(runtime().db, read);
  await requirePassingTests(read);
}
