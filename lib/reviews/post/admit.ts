import { eq } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { agents } from "@/db/schema";
import { refuseFields } from "@/lib/base/errors";
import { toPointer } from "@/lib/base/json/pointer";
import { stringifyJson } from "@/lib/base/json/stringify";
import { runtime } from "@/lib/base/runtime";
import { truncate } from "@/lib/base/text";
import { traitsOf } from "@/lib/payloads/kinds";
import type { Action, Reading } from "@/lib/payloads/kinds/reading";
import { PROPOSAL_PATH, requireValidArguments, schemasOf } from "@/lib/reviews/core/arguments";
import type { Baseline, Issue, JsonText } from "@/lib/reviews/types";
import type { Registry } from "@/lib/tools/find";
import { registrationOf } from "@/lib/tools/find";
import type { StoredTool } from "@/lib/tools/types";
import type { Inspection } from "@/lib/tools/validation/inspect-arguments";

/** A reading that has passed the checks that need the database. */
export interface Admission {
  reading: Reading;
  /** As it is registered. */
  tool: StoredTool | null;
  postedSchema: JsonText | null;
  /** Every schema that describes the arguments. */
  schemas: JsonText[];
  /** Null for a review that holds no call. */
  inspection: Inspection | null;
  baseline: Baseline | null;
  toAgent: string | null;
}

export async function isAgent(db: Queryable, name: string): Promise<boolean> {
  return !name.includes("\0") && (await db.$count(agents, eq(agents.name, name))) > 0;
}

const PROPOSAL = toPointer(PROPOSAL_PATH);
const MAX_UNLISTED_WARNINGS = 20;

function warningsOf({ unchecked, unlisted }: Inspection): Issue[] {
  const others = unlisted.slice(0, MAX_UNLISTED_WARNINGS).map((pointer) => ({
    pointer: truncate(PROPOSAL + pointer, 200),
    detail: "The tool's schema does not list this argument, so the tool may ignore it",
  }));
  return unchecked ? [{ pointer: PROPOSAL, detail: `The call is unchecked. ${unchecked}` }, ...others] : others;
}

function admitAction(agent: string, reading: Reading, action: Action, registry: Registry) {
  if (registry.hasRegistry && !registry.tool) {
    throw refuseFields("unknown_tool", "The call is refused", [
      { pointer: "/pending_action/tool", detail: "This agent's registry has no tool of that name" },
    ]);
  }
  const postedSchema = action.inputSchema === null ? null : stringifyJson(action.inputSchema);
  const schemas = schemasOf(registry.tool?.inputSchema, postedSchema);
  const inspection = requireValidArguments(action.arguments, schemas, { agent, at: PROPOSAL });
  const { toolVersion, preconditions } = action;
  const baseline = { toolVersion: toolVersion ?? undefined, preconditions, registered: registrationOf(registry) };
  return {
    reading: { ...reading, warnings: [...reading.warnings, ...warningsOf(inspection)] },
    tool: registry.tool,
    postedSchema,
    schemas,
    inspection,
    baseline,
  };
}

/** A snapshot for an agent that does not exist cannot be released, but it is kept for a person to see. */
const withUnknownReceiver = (reading: Reading): Reading => ({
  ...reading,
  degraded: true,
  warnings: [...reading.warnings, { pointer: "/to_agent", detail: "No agent has this name" }],
  allowedDecisions: reading.allowedDecisions.filter((type) => type !== "approve"),
});

export async function admit(agent: string, reading: Reading, registry: Registry): Promise<Admission> {
  const plain = {
    reading,
    tool: null,
    postedSchema: null,
    schemas: [],
    inspection: null,
    baseline: null,
    toAgent: null,
  };
  if (reading.action) return { ...plain, ...admitAction(agent, reading, reading.action, registry) };
  const { toAgent } = reading.envelope;
  if (!traitsOf(reading).handsOnState || toAgent === null) return plain;
  if (await isAgent(runtime().db, toAgent)) return { ...plain, toAgent };
  return { ...plain, reading: withUnknownReceiver(reading) };
}
