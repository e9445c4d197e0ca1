import { DEFAULT_QUEUE, MANAGERS_QUEUE } from "@/lib/base/actors";
import { traitsOf } from "@/lib/payloads/kinds";
import { compileCondition, conditionFault } from "./condition";
import { kindsOfEffect } from "./effects";
import type { PolicyDocument, Queue, Rule } from "./types";

export type Path = (string | number)[];
export interface Fault {
  path: Path;
  detail: string;
}

/** An allow rule may not rest on what the agent merely says about its call. */
const CLAIMS = ["payload", "priority"];

export const queueNames = ({ queues }: PolicyDocument): string[] => [
  ...new Set([DEFAULT_QUEUE, MANAGERS_QUEUE, ...queues.map(({ name }) => name)]),
];

function repeatedNames(section: string, items: { name: string }[]): Fault[] {
  const first = new Map(items.map(({ name }, index) => [name, index] as const).reverse());
  return items.flatMap(({ name }, index) =>
    first.get(name) === index ? [] : [{ path: [section, index, "name"], detail: "This name is already taken" }],
  );
}

function* queueFaults({ name, members, renamed_from }: Queue, queues: string[]): Generator<[string, string]> {
  if (name === DEFAULT_QUEUE && members.length) {
    yield ["members", "Every operator is in the default queue, so it takes no members"];
  }
  if (renamed_from && queues.includes(renamed_from)) {
    yield ["renamed_from", `There is still a queue "${renamed_from}". Remove that queue, or this field`];
  } else if (renamed_from && (name === DEFAULT_QUEUE || name === MANAGERS_QUEUE)) {
    yield ["renamed_from", "This queue always exists, so no other can take its name"];
  }
}

function* ruleFaults(rule: Rule, queues: string[]): Generator<[Path, string]> {
  const { when, effect } = rule;
  const onlyLooks =
    "An allow rule may look only at agent, tool, args, read_only_hint and now, since the rest is the agent's own word";
  const unusable = when.condition && conditionFault(when.condition);
  if (unusable) yield [["when", "condition"], unusable];
  else if (when.condition && effect === "allow") {
    const { reads } = compileCondition(when.condition);
    if (CLAIMS.some((name) => reads.has(name))) yield [["when", "condition"], onlyLooks];
  }
  if (effect === "allow" && when.priority) yield [["when", "priority"], onlyLooks];

  const kinds = kindsOfEffect(effect);
  if (when.kind?.some((kind) => !kinds.includes(kind)))
    yield [["when", "kind"], `This effect is only for the kind ${kinds.join(", ")}`];
  if (when.tool && (effect === "forward" || when.kind?.some((kind) => !traitsOf({ kind }).runsTool))) {
    yield [
      ["when", "tool"],
      "Only a checkpoint has a tool. For a tool failure, test payload.failed_tool.name in a condition",
    ];
  }
  if (effect === "forward" && !rule.to_agent) yield [["to_agent"], "A forward rule needs the agent that takes over"];
  if (effect !== "forward" && rule.to_agent) yield [["to_agent"], "Only a forward rule takes this"];
  if (effect !== "review" && (rule.approvals ?? 1) > 1) yield [["approvals"], "Only a review rule takes this"];
  if (effect !== "allow" && rule.limits) yield [["limits"], "Only an allow rule takes this"];
  if (effect !== "review" && rule.grants) yield [["grants"], "Only a review rule takes this"];
  if (effect !== "review" && rule.confirm_with) yield [["confirm_with"], "Only a review rule takes this"];
  const needsConfirming = rule.confirm_with || rule.risk === "high" || rule.risk === "critical";
  if (rule.grants && ((rule.approvals ?? 1) > 1 || needsConfirming)) {
    yield [["grants"], "No grant passes a call that needs confirming or several approvals"];
  }
  if (effect === "allow" && (rule.risk === "high" || rule.risk === "critical")) {
    yield [["risk"], "A call of this risk is never allowed by a rule"];
  }

  const missing = (name: string) => `There is no queue "${name}". The queues are: ${queues.slice(0, 20).join(", ")}`;
  if (rule.queue && !queues.includes(rule.queue)) yield [["queue"], missing(rule.queue)];
  for (const [index, name] of (rule.escalate_to ?? []).entries()) {
    if (!queues.includes(name)) yield [["escalate_to", index], missing(name)];
  }
}

/** What is wrong with a policy whose fields each have the right shape. */
export function checkPolicy(document: PolicyDocument): Fault[] {
  const queues = queueNames(document);
  return [
    ...repeatedNames("queues", document.queues),
    ...document.queues.flatMap((queue, index) =>
      Array.from(queueFaults(queue, queues), ([field, detail]) => ({ path: ["queues", index, field], detail })),
    ),
    ...repeatedNames("rules", document.rules),
    ...document.rules.flatMap((rule, index) =>
      Array.from(ruleFaults(rule, queues), ([path, detail]) => ({ path: ["rules", index, ...path], detail })),
    ),
  ];
}
