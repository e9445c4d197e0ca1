import type { CelInput } from "@bufbuild/cel";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import type { Effect, JsonText, Kind, Level } from "@/db/types";
import { toPath, valueAt } from "@/lib/base/json/pointer";
import { isObject, type JsonObject } from "@/lib/base/json/value";
import type { StoredTool } from "@/lib/tools/types";
import { fixesType, type Step } from "@/lib/tools/validation/fixes-type";
import type { Inspection } from "@/lib/tools/validation/inspect-arguments";
import type { CompiledRule } from "./compile";
import { type Condition, toCel, type Variables } from "./condition";
import { kindsOfEffect } from "./effects";

export interface Call extends Inspection {
  /** The tool's registered schema. If there is one, the defaults come from it, and not from one that was posted. */
  registered: JsonText | null;
  readOnlyHint: boolean;
}

export const callWith = (inspection: Inspection, tool: StoredTool | null): Call => ({
  ...inspection,
  registered: tool?.inputSchema ?? null,
  readOnlyHint: tool?.readOnlyHint ?? false,
});

/** A review as the rules see it. */
export interface Subject {
  agent: string;
  kind: Kind;
  /** The priority that the agent gave, and those that it would have had if the agent had said less. */
  priorities: Level[];
  tool: string | null;
  call: Call | null;
  payload: JsonObject;
  /** Why no rule may allow or forward it. */
  needsPerson: string | null;
  degraded: boolean;
  now?: Date;
  /** By rule, why its limits leave no room for this call. */
  reached?: ReadonlyMap<string, string>;
}

export type Verdict = boolean | { failure: string };

function fits({ when, effect, matchesAgent, matchesTool }: CompiledRule, subject: Subject, priority: Level): boolean {
  return (
    kindsOfEffect(effect).includes(subject.kind) &&
    matchesTool(subject.tool) &&
    matchesAgent(subject.agent) &&
    (when.kind?.includes(subject.kind) ?? true) &&
    (when.priority?.includes(priority) ?? true)
  );
}

function withArguments(payload: JsonObject, args: JsonObject | null): JsonObject {
  const action = payload.get("pending_action");
  if (!args || !isObject(action)) return payload;
  return new Map(payload).set("pending_action", new Map(action).set("arguments", args));
}

/** Converts arguments and payload only when a condition asks for them, and then once. */
function variablesOf({ agent, tool, kind, payload, call, now }: Subject, args: () => JsonObject | null) {
  const converted: Record<"args" | "payload", CelInput> = { args: null, payload: null };
  return (reads: Set<string>, priority: Level): Variables => {
    if (reads.has("args")) converted.args ??= toCel(args() ?? new Map());
    if (reads.has("payload")) converted.payload ??= toCel(withArguments(payload, args()));
    const time = now && reads.has("now") && { now: timestampFromDate(now) };
    return {
      agent,
      tool: tool ?? "",
      kind,
      priority,
      read_only_hint: call?.readOnlyHint ?? false,
      ...converted,
      ...time,
    };
  };
}

/** A default of null often means no more than "optional", and a posted schema is only the agent's word. */
const doubtfulDefaults = ({ effective, defaults, registered }: Call) =>
  defaults.map(toPath).filter((path) => !registered || valueAt(effective, path) === null);

function without(effective: JsonObject, paths: string[][]): JsonObject {
  const args = structuredClone(effective);
  for (const path of paths) {
    const parent = valueAt(args, path.slice(0, -1));
    if (isObject(parent)) parent.delete(String(path.at(-1)));
  }
  return args;
}

/** The arguments, with only those defaults that the tool will surely apply. */
export function certainArguments(call: Call): JsonObject {
  const doubtful = doubtfulDefaults(call);
  return doubtful.length ? without(call.effective, doubtful) : call.effective;
}

/** Where a default is in doubt, it can make a rule's answer stricter, and never looser. */
function strictestVerdict(effect: Effect, verdicts: Verdict[]): Verdict {
  if (effect === "deny" && verdicts.includes(true)) return true;
  if (effect === "allow" && verdicts.includes(false)) return false;
  const failed = verdicts.find((verdict) => typeof verdict !== "boolean");
  if (failed) return failed;
  return new Set(verdicts).size === 1 ? verdicts.includes(true) : { failure: "it turns on a default that is in doubt" };
}

/** A size may be that of another type than the rule's author meant. It is then enough to deny a call, and for nothing else. */
function verdictOf(condition: Condition, effect: Effect, variables: Variables, call: Call | null): Verdict {
  const schema = call?.unchecked ? null : call?.registered;
  const isTyped = (path: Step[] | null) => Boolean(schema && path && fixesType(schema, path));
  const verdict = condition.evaluate(variables, isTyped);
  if (typeof verdict === "boolean" || effect !== "deny" || !condition.needsTypes) return verdict;
  return condition.evaluate(variables, () => true) === true || verdict;
}

/** Returns the test of whether a rule catches the subject at one of its priorities. */
export function testerFor(subject: Subject): (rule: CompiledRule, priority: Level) => Verdict {
  const { call } = subject;
  const withDefaults = variablesOf(subject, () => call?.effective ?? null);
  const doubtful = call ? doubtfulDefaults(call) : [];
  const withoutDefaults = call && doubtful.length > 0 && variablesOf(subject, () => without(call.effective, doubtful));
  return (rule, priority) => {
    if (!fits(rule, subject, priority)) return false;
    const { condition, effect } = rule;
    if (!condition) return true;
    const verdict = verdictOf(condition, effect, withDefaults(condition.reads, priority), call);
    if (!withoutDefaults) return verdict;
    const other = verdictOf(condition, effect, withoutDefaults(condition.reads, priority), call);
    const verdicts = [verdict, other];
    // A default of null that makes a condition fail is read as absent, and one that it needs as present.
    const answers = call.registered ? verdicts.filter((each) => typeof each === "boolean") : verdicts;
    return strictestVerdict(effect, answers.length ? answers : verdicts);
  };
}
