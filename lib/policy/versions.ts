import { desc, eq, lt } from "drizzle-orm";
import { z } from "zod";
import type { Queryable } from "@/db/client";
import { policies } from "@/db/schema";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { type Page, pageQuery, readCursor, toPage } from "@/lib/base/input/paging";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import type { PolicyDocument, PolicyVersion } from "./types";

const NO_POLICY: PolicyVersion = {
  version: 0,
  source: "queues: []\nrules: []\n",
  document: { queues: [], rules: [] },
  applied_by: null,
  applied_at: null,
};

const versionNumber = z.int32().min(0);

const present = ({ version, source, document, appliedBy, appliedAt }: typeof policies.$inferSelect): PolicyVersion => ({
  version,
  source,
  document: document as PolicyDocument,
  applied_by: appliedBy,
  applied_at: appliedAt.toISOString(),
});

/** The given version, or the one in force. */
export async function loadVersion(db: Queryable, version?: number): Promise<PolicyVersion> {
  const [row] = await db
    .select()
    .from(policies)
    .where(version === undefined ? undefined : eq(policies.version, version))
    .orderBy(desc(policies.version))
    .limit(1);
  if (!row && version) throw new Refusal("not_found", `The policy has no version ${version}.`);
  return row ? present(row) : NO_POLICY;
}

export async function exportPolicy(actor: Actor, version?: number): Promise<PolicyVersion> {
  authorize(actor, "policy.read");
  return loadVersion(runtime().db, parseInput(versionNumber.optional(), version));
}

/** Newest first. */
export async function listVersions(actor: Actor, query: unknown = {}): Promise<Page<PolicyVersion>> {
  authorize(actor, "policy.read");
  const { limit, cursor } = parseInput(z.object(pageQuery), query);
  const rows = await runtime()
    .db.select()
    .from(policies)
    .where(cursor ? lt(policies.version, readCursor(versionNumber, cursor)) : undefined)
    .orderBy(desc(policies.version))
    .limit(limit + 1);
  return toPage(rows, limit, (row) => row.version, present);
}
