import { desc, gt, isNull } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { reviews } from "@/db/schema";
import type { Actor } from "@/lib/base/actors";
import { toPath } from "@/lib/base/json/pointer";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { policyChanges } from "@/lib/policy/changes";
import type { Fault } from "@/lib/policy/check";
import { preparePolicy } from "@/lib/policy/compile";
import { type ReadPolicy, readPolicy } from "@/lib/policy/read";
import {
  DIFFERENCE_TYPES,
  type Difference,
  type DifferenceType,
  type DryRun,
  type PolicyDocument,
  type Treatment,
} from "@/lib/policy/types";
import { loadVersion } from "@/lib/policy/versions";
import { vetPolicy, weaknessesOf } from "@/lib/policy/vet";
import type { routeReview } from "@/lib/reviews/core/route";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import { shownDecision } from "@/lib/reviews/store/secrets";
import { pastReviews } from "./past-reviews";
import { replayUnder } from "./replay-policy";

const MAX_TRIED = 5000;
const EXAMPLES = 25;

const DID = {
  approve: "approved",
  edit: "edited",
  reject: "rejected",
  answer: "answered",
  requeue: "requeued",
} as const;

function humanOn(row: ReviewRow, editedBy: string | null): Difference["human"] {
  const decision = shownDecision(row);
  const made = decision?.by.type === "user" ? decision : null;
  if (editedBy && (!made || made.type === "approve")) return { did: "edited", by: editedBy, note: null };
  return made && { did: DID[made.type], by: made.by.name, note: made.note };
}

function treatmentOf({ route, match }: ReturnType<typeof routeReview>): Treatment {
  const { queue, risk, approvalsNeeded: approvals, requiresPasskey: passkey, routing } = route;
  const [to_agent, failed] = [match.decidedBy?.to_agent ?? null, routing.unchecked !== undefined];
  return { rule: routing.rule, effect: routing.effect, queue, approvals, risk, passkey, to_agent, failed };
}

function differenceType({ was, would, human }: Omit<Difference, "review">): DifferenceType | null {
  const passes = would.effect === "allow" || would.effect === "forward";
  const agreed = human?.did === (would.effect === "allow" ? "approved" : "requeued");
  if (passes && human && !agreed && was.effect !== would.effect) return "overruled";
  if (was.effect !== would.effect) return passes ? "unreviewed" : would.effect === "deny" ? "denied" : "reviewed";
  const facts =
    would.effect === "review" ? (["queue", "approvals", "risk", "passkey"] as const) : (["to_agent"] as const);
  return facts.some((fact) => was[fact] !== would[fact]) ? "rerouted" : null;
}

/** A rule or a queue is known by its name, since an edit may have moved it. */
function identityOf(document: PolicyDocument, { path: [section, index], detail }: Fault): string {
  const items = section === "queues" ? document.queues : document.rules;
  return JSON.stringify([section, items[Number(index)]?.name, detail]);
}

async function warningsOf(db: Queryable, draft: ReadPolicy, inForce: PolicyDocument): Promise<DryRun["warnings"]> {
  const standing = new Set((await weaknessesOf(db, inForce)).map((fault) => identityOf(inForce, fault)));
  return (await vetPolicy(db, draft, inForce)).map((warning) =>
    standing.has(identityOf(draft.document, { path: toPath(warning.pointer), detail: warning.detail }))
      ? { ...warning, standing: true }
      : warning,
  );
}

/** Tries a policy on the latest reviews, each as it was proposed, against the policy in force. Stores nothing. */
export async function dryRunPolicy(actor: Actor, content: string | Uint8Array): Promise<DryRun> {
  authorize(actor, "install.configure");
  const { db } = runtime();
  const read = readPolicy(content);
  const { version, document } = await loadVersion(db);
  const warnings = await warningsOf(db, read, document);
  const inForce = replayUnder(await preparePolicy(version, document));
  const candidate = replayUnder(await preparePolicy(null, read.document));
  const [untried] = await db
    .select({ number: reviews.number })
    .from(reviews)
    .where(isNull(reviews.purgedAt))
    .orderBy(desc(reviews.number))
    .offset(MAX_TRIED)
    .limit(1);

  const rules = new Map<string, DryRun["rules"][number]>(
    read.document.rules.map(({ name }) => [name, { name, caught: 0, failed: 0 }]),
  );
  const differences = Object.fromEntries(
    DIFFERENCE_TYPES.map((type) => [type, { count: 0, examples: [] as Difference[] }]),
  );
  const tests = read.document.tests?.length ?? 0;
  const result = {
    changes: policyChanges(document, read.document),
    tried: 0,
    since: null,
    more: untried !== undefined,
    differences,
    rules: [...rules.values()],
    tests,
    warnings,
  } as DryRun;

  for await (const { row, routable, editor } of pastReviews(untried && gt(reviews.number, untried.number), {
    oldestFirst: true,
  })) {
    if (result.tried === MAX_TRIED) break;
    const routed = await candidate(routable, row.number);
    const was = treatmentOf(await inForce(routable, row.number));
    const would = treatmentOf(routed);
    result.tried++;
    result.since ??= row.createdAt.toISOString();
    for (const { rule } of routed.route.routing.limits ?? []) {
      const tally = rules.get(rule);
      if (tally) tally.limited = (tally.limited ?? 0) + 1;
    }
    for (const { rule, failure } of routed.match.candidates) {
      const tally = rules.get(rule.name);
      if (!tally || (!failure && rule.name !== would.rule)) continue;
      Object.assign(tally, { caught: tally.caught + 1, failed: tally.failed + (failure ? 1 : 0) });
    }

    const human = humanOn(row, editor);
    const type = differenceType({ was, would, human });
    if (!type) continue;
    const group = result.differences[type];
    const review = {
      id: row.id,
      number: row.number,
      title: row.title,
      agent: row.agent,
      created_at: row.createdAt.toISOString(),
    };
    group.count++;
    group.examples = [{ review, human, was, would }, ...group.examples.slice(0, EXAMPLES - 1)];
  }
  return result;
}
