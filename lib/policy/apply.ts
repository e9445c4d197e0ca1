import { isDeepStrictEqual } from "node:util";
import { sql } from "drizzle-orm";
import { policies, queueMembers } from "@/db/schema";
import type { NamedChanges } from "@/lib/audit/actions/policy";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { digest } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { refOf } from "@/lib/base/system-actors";
import { endGrantsOfOtherRules, endGrantsWithoutAccess } from "@/lib/grants/end";
import { renameQueue } from "./queue-changes";
import { readPolicy } from "./read";
import { queueChanges } from "./renames";
import type { PolicyIssue } from "./types";
import { loadVersion } from "./versions";
import { vetPolicy } from "./vet";

export interface Applied {
  version: number;
  /** False if this very text was in force already. */
  changed: boolean;
  warnings: PolicyIssue[];
}

function changesOf(before: { name: string }[], after: { name: string }[]): NamedChanges {
  const [was, now] = [before, after].map((items) => new Map(items.map((item) => [item.name, item])));
  const names = (items: { name: string }[]) => items.map(({ name }) => name);
  const kept = after.filter(({ name }) => was?.has(name));
  return {
    added: names(after.filter(({ name }) => !was?.has(name))),
    removed: names(before.filter(({ name }) => !now?.has(name))),
    changed: names(kept.filter((item) => !isDeepStrictEqual(item, was?.get(item.name)))),
    reordered: !isDeepStrictEqual(names(kept), names(before.filter(({ name }) => now?.has(name)))),
  };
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
        `${before.applied_by?.name} has applied version ${before.version} since you began.`,
      );
    }

    const version = before.version + 1;
    await tx.insert(policies).values({ version, source, document, appliedBy: refOf(actor) });
    await tx.delete(queueMembers);
    for (const { name, members } of document.queues.filter((queue) => queue.members.length)) {
      await tx
        .insert(queueMembers)
        .values(members.map((email) => ({ queue: name, email })))
        .onConflictDoNothing();
    }
    const { renamed } = queueChanges(before.document, document);
    for (const rename of renamed) await renameQueue(tx, rename);
    const rules = changesOf(before.document.rules, document.rules);
    const queues = changesOf(before.document.queues, document.queues);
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
