import type { Option } from "@/db/types";
import { refuseFields } from "@/lib/base/errors";
import { giveWay } from "@/lib/base/give-way";
import { quoteNonFinite } from "@/lib/base/json/non-finite";
import { toPointer } from "@/lib/base/json/pointer";
import { isObject, isSame, type Json, type JsonObject } from "@/lib/base/json/value";
import { gates as gateFields } from "@/lib/payloads/fields/common";
import { isFlaw, MAX_WARNINGS } from "@/lib/payloads/fields/findings";
import { entryOf, fill, fold, memberOf, spellingsOf, unquote } from "@/lib/payloads/fields/spelling";
import { preconditions, takeAction } from "@/lib/payloads/kinds/action";
import type { Action, Reading } from "@/lib/payloads/kinds/reading";
import { contentDigest } from "./content-digest";
import { decodeBody } from "./decode";
import { detectKind, unknownKind } from "./detect-kind";
import { Gates, highest, readEnvelope, type Source } from "./envelope";
import { kinds } from "./kinds";

/** Any of these makes a body a written handoff, in which `raw` is one more unknown field. */
const WRITTEN = ["summary", "handoff_summary", "operator_actions", "clarification_needed", "active_goals"];

function takeRaw(body: JsonObject): JsonObject | null {
  const [key, posted = null] = entryOf(body, "raw");
  const raw = unquote(posted, { nonFinite: true });
  if (!isObject(raw) || memberOf(body, ...WRITTEN) !== undefined) return null;
  body.delete(key);
  return raw;
}

function takeState(objects: JsonObject[]): Json[] {
  const states: Json[] = [];
  for (const object of objects) {
    for (const [key, value] of object) if (fold(key) === "state" && object.delete(key)) states.push(value);
  }
  return states.some((state) => state !== null) ? states.filter((state) => state !== null) : states;
}

/** A gating field counts wherever an agent may sensibly have put it. */
function sourcesOf(body: JsonObject, raw: JsonObject | null, runsTool: boolean): Source[] {
  const outer: Source[] = [["", body]];
  if (raw) outer.push(["/raw", raw]);
  const inner = outer.flatMap(([base, object]) =>
    spellingsOf(object, runsTool ? "pending_action" : "session_metadata").flatMap(([key, value]) => {
      if (!isObject(value)) return [];
      const counted = runsTool ? value : new Map(spellingsOf(value, "session_id", "risk_level"));
      return [[base + toPointer([key]), counted] satisfies Source];
    }),
  );
  return [...outer, ...inner];
}

/** The fields inside `raw`, under those that stand beside it. */
function flatten(body: JsonObject, raw: JsonObject): JsonObject {
  const beside = [...body].filter(([, value]) => value !== null);
  return new Map([...raw, ...beside, ["raw", raw]]);
}

function findDefault(wanted: string | null, alternatives: Option[]): string | null {
  const byLabel = alternatives.filter(({ label }) => label === wanted);
  return (alternatives.find(({ id }) => id === wanted) ?? (byLabel.length === 1 ? byLabel[0] : null))?.id ?? null;
}

/** Quotes every NaN and Infinity, and gives the places of enough of them to fill the warnings. */
function quoteAll(body: JsonObject, raw: JsonObject | null): string[] {
  const inRaw = quoteNonFinite(raw, MAX_WARNINGS).map((pointer) => `/raw${pointer}`);
  return [...quoteNonFinite(body, MAX_WARNINGS), ...inRaw];
}

/** The inside of `state` is shown on no page, so a warning does not point into it. */
const outsideState = (pointer: string) => (/^(\/raw)?\/state\//i.test(pointer) ? "/state" : pointer);

/** Descriptions are read leniently, and whatever gates or runs strictly. */
function understand({ root: body, repeated }: ReturnType<typeof decodeBody>): Omit<Reading, "contentDigest"> {
  if (!isObject(body)) throw unknownKind("The payload is not a JSON object.");
  const kind = detectKind(body);
  const { runsTool } = kinds[kind].traits;
  const call = runsTool ? takeAction(body, repeated) : null;
  const raw = runsTool ? null : takeRaw(body);

  const gates = new Gates(sourcesOf(body, raw, runsTool), repeated);
  const { findings } = gates;
  const { listed, ...envelope } = readEnvelope(gates);
  const action: Action | null = call && {
    preconditions: gates.read("preconditions", preconditions).values[0] ?? [],
    ...call,
  };
  // After the gates, so that NaN is never taken for an id or a version.
  const nonFinite = quoteAll(body, raw);
  const states = takeState(raw ? [body, raw] : [body]);
  if (states.some((state) => !isSame(state, states[0]))) findings.flaw("/state", "It is given twice, and differs");
  if (action && findings.issues.length) {
    throw refuseFields("invalid_payload", "The checkpoint cannot be accepted", findings.issues);
  }

  for (const pointer of repeated) findings.flaw(outsideState(pointer), "A key is repeated, so one value was lost");
  for (const pointer of nonFinite)
    findings.flaw(outsideState(pointer), "JSON has no NaN or Infinity, so it is kept as text");
  if (raw?.size === 0) findings.flaw("/raw", "It is empty");
  const posted = raw ? flatten(body, raw) : body;
  if (action) {
    for (const name of [...Object.keys(gateFields), "preconditions"]) fill(posted, name, gates.spellings(name)[0]?.[1]);
  }
  const [payload, fields] = kinds[kind].read(posted, findings, raw !== null);
  const { decisions, alternatives } = kinds[kind].offer(fields, listed);

  const defaultOption = findDefault(envelope.defaultOption, alternatives);
  if (defaultOption === null && (envelope.onTimeout === "default" || envelope.defaultOption !== null)) {
    const detail = "Expected the id or label of an alternative; a time-out never approves";
    if (action || envelope.onTimeout === "default") {
      throw refuseFields("invalid_payload", "The default is not valid", [{ pointer: "/default_option", detail }]);
    }
    findings.flaw("/default_option", detail);
  }

  const { warnings } = findings;
  const degraded = !action && warnings.some(isFlaw);
  return {
    kind,
    payload,
    fields,
    state: states[0],
    envelope: {
      priority: highest([fields.severity, fields.urgency, fields.handoff_priority]),
      ...envelope,
      defaultOption,
    },
    action,
    allowedDecisions: decisions.filter((type) => !(degraded && type === "approve")),
    options: alternatives,
    fromRaw: raw !== null,
    degraded,
    warnings,
  };
}

const withDigest = (reading: Omit<Reading, "contentDigest">): Reading => ({
  ...reading,
  contentDigest: contentDigest(reading.kind, reading.payload, reading.action),
});

/** Understands a posted body, or refuses it. */
export const readPayload = (bytes: Uint8Array): Reading => withDigest(understand(decodeBody(bytes)));

/** The same while serving: other requests get in between the steps on a large body. */
export async function readPayloadInTurns(bytes: Uint8Array): Promise<Reading> {
  await giveWay(bytes.length);
  const decoded = decodeBody(bytes);
  await giveWay(bytes.length);
  const reading = understand(decoded);
  await giveWay(bytes.length);
  return withDigest(reading);
}
