import { LEVELS, type Level, type TimeoutPath } from "@/db/types";
import { DEFAULT_QUEUE, MANAGERS_QUEUE } from "@/lib/base/actors";
import { parseDuration } from "@/lib/base/duration";
import type { Match } from "./match";
import type { Rule } from "./types";

const HOUR_MS = 3_600_000;
const DEFAULT_DEADLINE_MS = 72 * HOUR_MS;
const DEFAULT_VALID_FOR_MS = 24 * HOUR_MS;

/** What the rules ask of a review. */
export interface Gate {
  queue: string;
  risk: Level | null;
  approvals: number;
  passkey: boolean;
  deadlineMs: number;
  validForMs: number;
  onTimeout: TimeoutPath;
  escalateTo: string[];
}

/** The value that all agree on, if they do. */
function agreed<Value>(values: Value[], ifNone: Value, ifDisputed: Value): Value {
  return new Set(values.map(String)).size > 1 ? ifDisputed : (values[0] ?? ifNone);
}

/** The strictest of each setting among the rules that might have applied. `unset` holds where a rule says nothing. */
export function strictestGate(rules: Rule[], unset: Pick<Gate, "queue" | "onTimeout">): Gate {
  // A rule that would not have asked a person has a say only in what it spells out.
  function wishes<Value>(setting: (rule: Rule) => Value | null | undefined, otherwise: Value): Value[] {
    const said = rules.map((rule) => setting(rule) ?? (rule.effect === "review" ? otherwise : null));
    return said.filter((value) => value !== null);
  }
  function shortest(field: "deadline" | "valid_for", otherwise: number): number {
    const durations = wishes((rule) => parseDuration(rule[field] ?? ""), otherwise);
    return durations.length ? Math.min(...durations) : otherwise;
  }

  const queues = wishes((rule) => rule.queue, unset.queue);
  // Every operator is in the default queue, so any other queue is stricter.
  const narrow = queues.filter((queue) => queue !== DEFAULT_QUEUE);
  const paths = wishes((rule) => rule.on_timeout, unset.onTimeout);
  const ladders = wishes((rule) => rule.escalate_to, [MANAGERS_QUEUE]);
  return {
    queue: agreed(narrow, queues[0] ?? unset.queue, MANAGERS_QUEUE),
    risk: LEVELS.find((level) => rules.some(({ risk }) => risk === level)) ?? null,
    approvals: Math.max(1, ...rules.map(({ approvals = 1 }) => approvals)),
    passkey: rules.some(({ confirm_with }) => confirm_with === "passkey"),
    deadlineMs: shortest("deadline", DEFAULT_DEADLINE_MS),
    validForMs: shortest("valid_for", DEFAULT_VALID_FOR_MS),
    onTimeout: agreed(paths, unset.onTimeout, "abort"),
    escalateTo: agreed(ladders, [MANAGERS_QUEUE], [MANAGERS_QUEUE]),
  };
}

/** The gate of a match. What a rule stands aside for is still its team's business, and not every operator's. */
export const gateOf = ({ candidates, skipped }: Match, unset: Pick<Gate, "queue" | "onTimeout">): Gate =>
  strictestGate(
    candidates.map(({ rule }) => rule),
    { queue: skipped?.rule.queue ?? unset.queue, onTimeout: unset.onTimeout },
  );
