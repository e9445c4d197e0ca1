import { loadSqlParser } from "@/lib/sql/parser";
import { queueNames } from "./check";
import { type Condition, compileCondition } from "./condition";
import type { PolicyDocument, Rule } from "./types";

export interface CompiledRule extends Rule {
  matchesAgent(name: string): boolean;
  matchesTool(name: string | null): boolean;
  condition: Condition | null;
}

/** A policy made ready to match against. */
export interface Policy {
  /** Null until a policy is applied. */
  version: number | null;
  queues: string[];
  rules: CompiledRule[];
  /** It may say something else of the same call later. */
  readsTime: boolean;
}

/** `*` stands for any run of characters. Nothing else is special. */
function glob(pattern: string): (name: string) => boolean {
  const [head = "", ...middle] = pattern.split("*");
  const tail = middle.pop();
  if (tail === undefined) return (name) => name === head;
  return (name) => {
    if (!name.startsWith(head)) return false;
    let from = head.length;
    for (const piece of middle) {
      const at = name.indexOf(piece, from);
      if (at < 0) return false;
      from = at + piece.length;
    }
    return name.length - from >= tail.length && name.endsWith(tail);
  };
}

function anyOf(patterns: string[] | undefined): (name: string | null) => boolean {
  if (!patterns) return () => true;
  const tests = patterns.map(glob);
  return (name) => name !== null && tests.some((test) => test(name));
}

/** The same, with the SQL parser loaded if a condition needs it. Whoever goes on to match uses this. */
export async function preparePolicy(version: number | null, document: PolicyDocument): Promise<Policy> {
  const policy = compilePolicy(version, document);
  if (policy.rules.some(({ condition }) => condition?.readsSql)) await loadSqlParser();
  return policy;
}

export const compilePolicy = (version: number | null, document: PolicyDocument): Policy => ({
  version,
  queues: queueNames(document),
  readsTime: document.rules.some(({ when }) => /\bnow\b/.test(when.condition ?? "")),
  rules: document.rules.map((rule) => ({
    ...rule,
    matchesAgent: anyOf(rule.when.agent),
    matchesTool: anyOf(rule.when.tool),
    condition: rule.when.condition ? compileCondition(rule.when.condition) : null,
  })),
});
