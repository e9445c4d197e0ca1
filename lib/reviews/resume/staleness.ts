import type { Queryable } from "@/db/client";
import type { Caller } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { refOf } from "@/lib/base/system-actors";
import { truncate } from "@/lib/base/text";
import { maskText } from "@/lib/masking/mask";
import { currentPolicy } from "@/lib/policy/current";
import { faultsOfDecision } from "@/lib/reviews/core/approvals";
import { faultsOfGrant } from "@/lib/reviews/core/grants";
import { secretsOf } from "@/lib/reviews/core/masked-copies";
import { movedBy, reopened } from "@/lib/reviews/core/reopen";
import { highestRisk, isHighRisk } from "@/lib/reviews/core/route";
import type { Transition } from "@/lib/reviews/core/transition";
import type { ResumeRequest } from "@/lib/reviews/requests";
import type { Circumstances } from "@/lib/reviews/store/circumstances";
import type { ReviewRow, StoredReview } from "@/lib/reviews/store/read-review";
import type { Baseline, Routing, StaleField } from "@/lib/reviews/types";
import type { Registry } from "@/lib/tools/find";
import { registrationOf } from "@/lib/tools/find";
import { actionFor } from "./continuation";

/** The same facts as in `baseline`, as they are now. A fact that the agent left out is missing, not unchanged. */
function observe(baseline: Baseline, registry: Registry, request: ResumeRequest): Baseline {
  return {
    toolVersion: baseline.toolVersion === undefined ? undefined : (request.tool_version ?? null),
    preconditions: baseline.preconditions.map(([name]) => [name, request.preconditions.get(name) ?? null]),
    registered: registrationOf(registry),
  };
}

function differences(was: Baseline, now: Baseline): StaleField[] {
  const listing = ({ registered }: Baseline) => (registered.listed ? "available" : "not in the registry");
  const preconditions = new Map(now.preconditions);
  const fields = [
    { field: "tool", was: listing(was), now: listing(now) },
    was.registered.version === now.registered.version
      ? { field: "tool_version", was: was.toolVersion ?? null, now: now.toolVersion ?? null }
      : { field: "tool_version", was: was.registered.version, now: now.registered.version },
    { field: "input_schema", was: was.registered.schemaDigest, now: now.registered.schemaDigest },
    ...was.preconditions.map(([name, version]) => ({
      field: `preconditions.${name}`,
      was: version,
      now: preconditions.get(name) ?? null,
    })),
  ];
  return fields.filter((field) => field.was !== field.now);
}

/** A rule's approval lasts only while the policy would give it again. `current` is null if the policy is unchanged. */
function lostAllowance({ decision }: ReviewRow, current: Routing | null): StaleField[] {
  if (decision?.by.type !== "policy" || decision.grant || !current || current.effect === "allow") return [];
  return [{ field: "policy", was: `allowed by ${decision.by.name}`, now: "needs a person" }];
}

/** Those who approved did not know of a deny rule that has come since, and that cannot judge the call. */
async function unheededDenyRules(db: Queryable, row: ReviewRow, current: Routing | null): Promise<StaleField[]> {
  const unheeded = current?.unchecked?.filter((name) => !row.routing.unchecked?.includes(name));
  if (!unheeded?.length) return [];
  return (await currentPolicy(db)).rules
    .filter(({ name, effect }) => effect === "deny" && unheeded.includes(name))
    .map(({ name }) => ({ field: "policy", was: null, now: `the deny rule "${name}" cannot be checked` }));
}

/** An approval that nobody had to confirm does not cover a tool that has since become one of high risk. */
const raisedRisk = ({ row }: StoredReview, { tool }: Registry): StaleField[] =>
  tool && isHighRisk(tool.risk) && !isHighRisk(row.risk) ? [{ field: "risk", was: row.risk, now: tool.risk }] : [];

/** What is true at the moment of a resume. */
export interface Present extends Pick<Circumstances, "registry" | "users"> {
  request: ResumeRequest;
  routing: Routing | null;
}

/** Reopens a decision if what it rests on has changed. For an approved call, the new facts become its baseline. */
export async function reopenIfStale(
  db: Queryable,
  agent: Caller,
  review: StoredReview,
  { request, registry, users, routing }: Present,
): Promise<Transition | null> {
  const { row } = review;
  const approvedOn = actionFor(row, agent.name) === "run" ? row.baseline : null;
  const baseline = approvedOn && observe(approvedOn, registry, request);
  const changed = [
    ...(baseline ? [...differences(approvedOn, baseline), ...raisedRisk(review, registry)] : []),
    ...faultsOfDecision(review, users),
    ...lostAllowance(row, routing),
    ...(await faultsOfGrant(db, review)),
    ...(await unheededDenyRules(db, row, routing)),
  ];
  if (changed.length === 0) return null;

  const known = await secretsOf(db, review);
  const show = (value: string | null) => value && truncate(maskText(value, known), 500);
  const stale = changed.map(({ field, was, now }) => ({ field, was: show(was), now: show(now) }));
  const staleFields = [...new Set(stale.map(({ field }) => field))];
  const set = await reopened(db, review, { reason: "stale", by: refOf(agent), note: null, stale });
  const risk = highestRisk(set.risk ?? row.risk, registry.tool?.risk);
  const requiresConfirmation = (set.requiresConfirmation ?? row.requiresConfirmation) || isHighRisk(risk);
  const message = `The decision is stale (${staleFields.join(", ")}). Nothing may run, and a person will look again.`;
  return {
    by: agent,
    event: { action: "review.reopened", data: { stale, version: set.version, ...movedBy(set, row) } },
    set: {
      ...set,
      ...(routing?.unchecked && { routing }),
      baseline: baseline ?? row.baseline,
      risk,
      requiresConfirmation,
    },
    // The schema that was posted describes the tool as it used to be.
    setPayload: staleFields.includes("input_schema") && registry.tool?.inputSchema ? { inputSchema: null } : undefined,
    // The resume of a handoff knows no such refusal. It finds the review pending, and goes on waiting.
    thenRefuse: row.tool === null ? undefined : new Refusal("stale", message, { reviewId: row.id, staleFields }),
  };
}
