import type { Queryable } from "@/db/client";
import { refOf } from "@/lib/access/actors";
import type { Caller } from "@/lib/access/types";
import { describeDuration } from "@/lib/duration";
import { Refusal } from "@/lib/errors";
import { maskText } from "@/lib/secrets/mask";
import { truncate } from "@/lib/text";
import type { Registry } from "@/lib/tools/find";
import { reopened } from "./reopen";
import { highestRisk, isHighRisk } from "./route";
import type { ResumeRequest } from "./schemas";
import { secretsOf } from "./shown";
import type { StoredReview } from "./stored";
import type { Transition } from "./transition";
import type { Baseline, StaleField } from "./types";

/** An agent without a registry may call any tool, so for it every tool counts as listed. */
export const registrationOf = ({ hasRegistry, tool }: Registry): Baseline["registered"] => ({
  listed: !hasRegistry || tool !== null,
  version: tool?.version ?? null,
  schemaDigest: tool?.schemaDigest ?? null,
});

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

function lapse({ row, now }: StoredReview): StaleField[] {
  const age = now.getTime() - Date.parse(row.decision?.at ?? "");
  if (age <= row.validForMs) return [];
  const was = `valid for ${describeDuration(row.validForMs)}`;
  return [{ field: "valid_for", was, now: `decided ${describeDuration(age)} ago` }];
}

/** An approval that nobody had to confirm does not cover a tool that has since become one of high risk. */
const raisedRisk = ({ row }: StoredReview, { tool }: Registry): StaleField[] =>
  tool && isHighRisk(tool.risk) && !isHighRisk(row.risk) ? [{ field: "risk", was: row.risk, now: tool.risk }] : [];

/** Reopens an approved call if what it was approved on has changed. The new facts become its baseline. */
export async function reopenIfStale(
  db: Queryable,
  agent: Caller,
  review: StoredReview,
  request: ResumeRequest,
  registry: Registry,
): Promise<Transition | null> {
  const { row } = review;
  if (!row.baseline || row.tool === null) return null;
  const baseline = observe(row.baseline, registry, request);
  const changed = [...differences(row.baseline, baseline), ...raisedRisk(review, registry), ...lapse(review)];
  if (changed.length === 0) return null;

  const known = await secretsOf(db, review);
  const show = (value: string | null) => value && truncate(maskText(value, known), 500);
  const stale = changed.map(({ field, was, now }) => ({ field, was: show(was), now: show(now) }));
  const staleFields = stale.map(({ field }) => field);
  const set = await reopened(db, review, { reason: "stale", by: refOf(agent), note: null, stale });
  const risk = highestRisk(set.risk ?? row.risk, registry.tool?.risk);
  const requiresConfirmation = (set.requiresConfirmation ?? row.requiresConfirmation) || isHighRisk(risk);
  const message = `The approval is stale (${staleFields.join(", ")}). Nothing may run, and a person will look again.`;
  return {
    by: agent,
    event: { action: "review.reopened", data: { stale, version: set.version } },
    set: { ...set, baseline, risk, requiresConfirmation },
    // The schema that was posted describes the tool as it used to be.
    setPayload: staleFields.includes("input_schema") && registry.tool?.inputSchema ? { inputSchema: null } : undefined,
    thenRefuse: new Refusal("stale", message, { reviewId: row.id, staleFields }),
  };
}
