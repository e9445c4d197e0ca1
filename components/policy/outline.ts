import { parseDocument } from "yaml";
import type { Queue } from "@/lib/policy/types";

export const TESTS = ["agent", "tool", "kind", "priority"] as const;
export const SETTINGS = [
  "to_agent",
  "queue",
  "approvals",
  "risk",
  "confirm_with",
  "deadline",
  "on_timeout",
  "escalate_to",
  "valid_for",
] as const;
export type Setting = (typeof SETTINGS)[number];

/** A rule as it is written, right or wrong. Lists of settings are joined with commas. */
export interface RuleFields extends Record<"name" | "effect" | "guidance" | Setting, string> {
  when: Record<(typeof TESTS)[number], string[]> & { condition: string };
  limits: LimitFields[];
  grants: Record<"for" | "calls", string>;
}

export type LimitFields = Record<"sum" | "max" | "per" | "by", string>;

export interface TestFields {
  name: string;
  /** The call and what is expected, each on one line. */
  call: string;
  expect: string;
}

export interface Outline {
  queues: Queue[];
  rules: RuleFields[];
  tests: TestFields[];
}

type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const textOf = (value: unknown) => (typeof value === "object" ? JSON.stringify(value) : String(value)).trim();
const listOf = (value: unknown) => [value ?? []].flat().map(textOf);
const wordsOf = (value: unknown) => listOf(value).map((word) => word.toLowerCase());
const lineOf = (value: unknown) => listOf(value).join(", ");
const wordOf = (value: unknown) => lineOf(value).toLowerCase();

const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});

function toTestFields({ name, call, expect }: Fields): TestFields {
  const { tool, args } = fieldsOf(call);
  const expected = Object.entries(fieldsOf(expect)).map(([field, value]) => `${field} ${lineOf(value) || "none"}`);
  return { name: lineOf(name), call: `${lineOf(tool)} ${JSON.stringify(args ?? {})}`, expect: expected.join(", ") };
}

export function toRuleFields(rule: Fields): RuleFields {
  const [when, grants] = [fieldsOf(rule.when), fieldsOf(rule.grants)];
  return {
    name: lineOf(rule.name),
    when: {
      agent: listOf(when.agent),
      tool: listOf(when.tool),
      kind: wordsOf(when.kind),
      priority: wordsOf(when.priority),
      condition: lineOf(when.condition),
    },
    effect: wordOf(rule.effect),
    to_agent: lineOf(rule.to_agent),
    queue: wordOf(rule.queue),
    approvals: lineOf(rule.approvals),
    risk: wordOf(rule.risk),
    confirm_with: wordOf(rule.confirm_with),
    deadline: lineOf(rule.deadline),
    on_timeout: wordOf(rule.on_timeout),
    escalate_to: wordOf(rule.escalate_to),
    valid_for: lineOf(rule.valid_for),
    limits: [rule.limits ?? []]
      .flat()
      .map(fieldsOf)
      .map(({ sum, max, per, by }) => ({ sum: lineOf(sum), max: lineOf(max), per: lineOf(per), by: lineOf(by) })),
    grants: { for: lineOf(grants.for), calls: lineOf(grants.calls) },
    guidance: listOf(rule.guidance)
      .map((line) => (Array.isArray(rule.guidance) ? `- ${line}` : line))
      .join("\n"),
  };
}

export const parseYaml = (source: string) => parseDocument(source, { merge: true, logLevel: "error" });

const isSection = (value: unknown): value is Fields[] => Array.isArray(value) && value.every(isFields);

/** What the forms show. Null for text that they could not edit without losing some of it. The server does the checking. */
export function outlineOf(source: string): Outline | null {
  try {
    const yaml = parseYaml(source);
    const plain: unknown = yaml.toJS() ?? {};
    if (yaml.errors.length || yaml.warnings.length || !isFields(plain)) return null;
    const [queues, rules, tests] = [plain.queues ?? [], plain.rules ?? [], plain.tests ?? []];
    if (!isSection(tests)) return null;
    if (!isSection(queues) || !isSection(rules) || !rules.every(({ when }) => isFields(when ?? {}))) return null;
    return {
      queues: queues.map(({ name, members, leads }) => ({
        name: wordOf(name),
        members: wordsOf(members),
        leads: wordsOf(leads),
      })),
      rules: rules.map(toRuleFields),
      tests: tests.map(toTestFields),
    };
  } catch {
    return null;
  }
}
