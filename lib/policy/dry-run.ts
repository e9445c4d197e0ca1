import { and, desc, eq, isNull, lt, sql } from "drizzle-orm";
import { audit, payloads, reviews, tools } from "@/db/schema";
import { authorize } from "@/lib/access/permissions";
import type { Actor } from "@/lib/access/types";
import { parseObject, proposalOf } from "@/lib/reviews/arguments";
import { shownDecision } from "@/lib/reviews/present";
import { callOf } from "@/lib/reviews/reroute";
import { routeReview } from "@/lib/reviews/route";
import type { ReviewRow } from "@/lib/reviews/stored";
import { runtime } from "@/lib/runtime";
import { compilePolicy, type Policy } from "./compile";
import { readPolicy } from "./read";
import { DIFFERENCE_TYPES, type Difference, type DifferenceType, type DryRun, type Treatment } from "./types";
import { loadVersion } from "./versions";
import { vetPolicy } from "./vet";

const MAX_TRIED = 5000;
/** Small, since a payload may be 8 MiB and requests are served between batches. */
const BATCH = 50;
const EXAMPLES = 25;

const DID = {
  approve: "approved",
  edit: "edited",
  reject: "rejected",
  answer: "answered",
  requeue: "requeued",
} as const;

/** An edit that another approval or a reopening followed no longer shows in the decision, only in the history. */
const editor = sql<string | null>`(
  select edit.actor_name from ${audit} edit where edit.review_id = ${reviews}.id and edit.action = 'review.edited' limit 1)`;

async function* latestReviews() {
  for (let before: number | undefined; ; ) {
    const batch = await runtime()
      .db.select({
        row: reviews,
        text: payloads.payload,
        posted: payloads.inputSchema,
        registered: tools.inputSchema,
        editor,
      })
      .from(reviews)
      .innerJoin(payloads, eq(payloads.reviewId, reviews.id))
      .leftJoin(tools, and(eq(tools.agent, reviews.agent), eq(tools.name, reviews.tool)))
      .where(and(isNull(reviews.purgedAt), before === undefined ? undefined : lt(reviews.number, before)))
      .orderBy(desc(reviews.number))
      .limit(BATCH);
    yield* batch;
    if (batch.length < BATCH) return;
    before = batch.at(-1)?.row.number;
  }
}

function humanOn(row: ReviewRow, editedBy: string | null): Difference["human"] {
  const decision = shownDecision(row);
  const made = decision?.by.type === "user" ? decision : null;
  if (editedBy && (!made || made.type === "approve")) return { did: "edited", by: editedBy, note: null };
  return made && { did: DID[made.type], by: made.by.name, note: made.note };
}

function treatmentOf({ route, match }: ReturnType<typeof routeReview>): Treatment {
  const { queue, risk, approvalsNeeded: approvals, routing } = route;
  const [to_agent, failed] = [match.decidedBy?.to_agent ?? null, routing.unchecked !== undefined];
  return { rule: routing.rule, effect: routing.effect, queue, approvals, risk, to_agent, failed };
}

function differenceType({ was, would, human }: Omit<Difference, "review">): DifferenceType | null {
  const passes = would.effect === "allow" || would.effect === "forward";
  const agreed = human?.did === (would.effect === "allow" ? "approved" : "requeued");
  if (passes && human && !agreed && was.effect !== would.effect) return "overruled";
  if (was.effect !== would.effect) return passes ? "unreviewed" : would.effect === "deny" ? "denied" : "reviewed";
  const facts = would.effect === "review" ? (["queue", "approvals", "risk"] as const) : (["to_agent"] as const);
  return facts.some((fact) => was[fact] !== would[fact]) ? "rerouted" : null;
}

/** Tries a policy on the latest reviews, each as it was proposed, against the policy that it arrived under. Stores nothing. */
export async function dryRunPolicy(actor: Actor, content: string | Uint8Array): Promise<DryRun> {
  authorize(actor, "install.configure");
  const { db } = runtime();
  const read = readPolicy(content);
  const warnings = await vetPolicy(db, read, (await loadVersion(db)).document);
  const candidate = compilePolicy(null, read.document);
  const earlier = new Map<number, Policy>();
  const policyAt = async (version: number) => {
    const policy = earlier.get(version) ?? compilePolicy(version, (await loadVersion(db, version)).document);
    earlier.set(version, policy);
    return policy;
  };

  const rules = new Map(candidate.rules.map(({ name }) => [name, { name, caught: 0, failed: 0 }]));
  const differences = Object.fromEntries(
    DIFFERENCE_TYPES.map((type) => [type, { count: 0, examples: [] as Difference[] }]),
  );
  const result = { tried: 0, since: null, more: false, differences, rules: [...rules.values()], warnings } as DryRun;

  for await (const { row, text, posted, registered, editor } of latestReviews()) {
    result.more = result.tried === MAX_TRIED;
    if (result.more) break;
    const payload = parseObject(text);
    const call = row.tool === null ? null : callOf(proposalOf(payload), registered, posted);
    const routable = { ...row, payload, call, secrets: [] };
    const routed = routeReview(candidate, routable);
    const was = treatmentOf(routeReview(await policyAt(row.asked.policyVersion ?? 0), routable));
    const would = treatmentOf(routed);
    result.tried++;
    result.since = row.createdAt.toISOString();
    for (const { rule, failure } of routed.match.candidates) {
      const tally = rules.get(rule.name);
      if (!tally || (!failure && rule.name !== would.rule)) continue;
      Object.assign(tally, { caught: tally.caught + 1, failed: tally.failed + (failure ? 1 : 0) });
    }

    const human = humanOn(row, editor);
    const type = differenceType({ was, would, human });
    if (!type) continue;
    const group = result.differences[type];
    const review = { id: row.id, number: row.number, title: row.title, agent: row.agent, created_at: result.since };
    if (group.count++ < EXAMPLES) group.examples.push({ review, human, was, would });
  }
  return result;
}
