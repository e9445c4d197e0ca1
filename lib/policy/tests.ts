// A policy's own tests. They need no database: each call is the first of its agent, and no tool is registered.
import { DEFAULT_QUEUE } from "@/lib/base/actors";
import { parseStored } from "@/lib/base/json/parse";
import { isObject, type Json } from "@/lib/base/json/value";
import { inspectArguments } from "@/lib/tools/validation/inspect-arguments";
import type { Fault } from "./check";
import { type Policy, preparePolicy } from "./compile";
import { explainMatch } from "./explain";
import { gateOf } from "./gate";
import { UNUSED, withinLimits } from "./limits";
import { matchPolicy } from "./match";
import { type ReadPolicy, refusePolicy } from "./read";
import type { Subject } from "./subject";
import type { PolicyTest } from "./types";

export function subjectOf({
  agent,
  tool,
  args,
  risk = "medium",
  read_only_hint = false,
  input_schema,
  at,
}: PolicyTest["call"]): Subject {
  const parsed = parseStored(JSON.stringify(args));
  const given = isObject(parsed) ? parsed : new Map();
  const registered = input_schema ? JSON.stringify(input_schema) : null;
  return {
    agent,
    kind: "checkpoint",
    priorities: [risk],
    tool,
    call: { ...inspectArguments(given, registered ? [registered] : []), registered, readOnlyHint: read_only_hint },
    payload: new Map([["pending_action", new Map<string, Json>().set("tool", tool).set("arguments", given)]]),
    needsPerson: risk === "high" || risk === "critical" ? `the risk is ${risk}` : null,
    degraded: false,
    now: at ? new Date(at) : undefined,
  };
}

/** What a policy does with a test's call, and why. */
export async function tryCall(
  policy: Policy,
  call: PolicyTest["call"],
): Promise<{ got: Required<PolicyTest["expect"]>; reason: string }> {
  const subject = subjectOf(call);
  const { match } = await withinLimits(
    (reached) => ({ match: matchPolicy(policy, { ...subject, reached }) }),
    () => UNUSED,
  );
  const { queue, approvals } = gateOf(match, { queue: DEFAULT_QUEUE, onTimeout: "abort" });
  const [effect, rule] = [match.decidedBy?.effect ?? "review", match.candidates[0]?.rule.name ?? null];
  const lacksTime = !call.at && match.candidates.some((each) => each.failure && each.rule.condition?.reads.has("now"));
  return {
    got: { effect, rule, queue, approvals },
    reason: lacksTime ? "A rule reads the time, so give the call `at`." : explainMatch(match, []),
  };
}

async function faultsOf(policy: Policy, { name, call, expect }: PolicyTest, index: number): Promise<Fault[]> {
  const { got, reason } = await tryCall(policy, call);
  const spelled = (value: unknown) => (value === null ? "none" : JSON.stringify(value));
  const field = (["effect", "rule", "queue", "approvals"] as const).find(
    (each) => expect[each] !== undefined && expect[each] !== got[each],
  );
  if (!field) return [];
  const rule = got.rule === null || field === "rule" ? "" : ` from the rule "${got.rule}"`;
  const detail = `The test "${name}" expects the ${field} ${spelled(expect[field])}, and gets ${spelled(got[field])}${rule}. ${reason}`;
  return [{ path: ["tests", index, "expect", field], detail: detail.replace(/\.$/, "") }];
}

/** Refuses a policy that fails one of its tests. Returns how many there are. */
export async function requirePassingTests({ document, locate }: ReadPolicy): Promise<number> {
  const { tests = [] } = document;
  if (tests.length === 0) return 0;
  const policy = await preparePolicy(null, document);
  const faults: Fault[] = [];
  for (const [index, test] of tests.entries()) faults.push(...(await faultsOf(policy, test, index)));
  if (faults.length) throw refusePolicy(faults.map(locate));
  return tests.length;
}
