import { sql } from "drizzle-orm";
import { policies, queueMembers } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { digest } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { refOf } from "@/lib/base/system-actors";
import { endGrantsOfOtherRules, endGrantsWithoutAccess } from "@/lib/grants/end";
import { policyChanges } from "./changes";
import { renameQueue } from "./queue-changes";
import { readPolicy } from "./read";
import { queueChanges } from "./renames";
import { type PolicyIssue, peopleOf } from "./types";
import { loadVersion } from "./versions";
import { vetPolicy } from "./vet";

export interface Applied {
  version: number;
  /** False if this very text was in force already. */
  changed: boolean;
  warnings: PolicyIssue[];
}

/** Stores a new version and puts it in force. With `basedOn`, it is refused if someone else has applied one since. */
export async function applyPolicy(actor: Actor, content: string | Uint8Array, basedOn?: number): Promise<Applied> {
  authorize(actor, "install.configure");
  const read = readPolicy(content);
  const { source, document } = read;

  return runtime().db.transaction(async (tx) => {
    await tx.execute(sql`lock table ${policies} in exclusive mode`);
    const before = await loadVersion(tx);
    const warnings = await vetPolicy(tx, read, before.document);
    if (before.source === source) return { version: before.version, changed: false, warnings };
    if (basedOn !== undefined && basedOn !== before.version) {
      throw new Refusal(
        "version_conflict",
        before.applied_by
          ? `${before.applied_by.name} has applied version ${before.version} since you began.`
          : "No policy has been applied yet.",
      );
    }

    const version = before.version + 1;
    await tx.insert(policies).values({ version, source, document, appliedBy: refOf(actor) });
    await tx.delete(queueMembers);
    for (const queue of document.queues) {
      const leads = new Set(queue.leads);
      const people = peopleOf(queue).map((email) => ({ queue: queue.name, email, isLead: leads.has(email) }));
      if (people.length > 0) await tx.insert(queueMembers).values(people);
    }
    const { renamed } = queueChanges(before.document, document);
    for (const rename of renamed) await renameQueue(tx, rename);
    const { rules, queues } = policyChanges(before.document, document);
    await recordAudit(tx, actor, {
      action: "policy.applied",
      data: { version, digest: digest(source), rules, queues, ...(renamed.length > 0 && { renamed }) },
    });
    await endGrantsWithoutAccess(tx, actor);
    await endGrantsOfOtherRules(
      tx,
      actor,
      document.rules.flatMap((rule) => (rule.grants ? rule.name : [])),
    );
    return { version, changed: true, warnings };
  });
}
