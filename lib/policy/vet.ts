import type { Queryable } from "@/db/client";
import { listAgentNames } from "@/lib/agents/list-names";
import { DEFAULT_QUEUE } from "@/lib/base/actors";
import { plural } from "@/lib/base/text";
import { NO_PASSKEYS_HERE, relyingParty } from "@/lib/credentials/relying-party";
import type { Fault } from "./check";
import { coveredRules } from "./covered";
import { listDeciders, staffAmong } from "./deciders";
import { looseRules } from "./loose-rules";
import { describeQueueChanges } from "./queue-changes";
import { type ReadPolicy, refusePolicy } from "./read";
import { queueChanges } from "./renames";
import { requirePassingTests } from "./tests";
import { type PolicyDocument, type PolicyIssue, peopleOf } from "./types";

export async function requireKnownAgents(db: Queryable, { document: { rules }, locate }: ReadPolicy): Promise<void> {
  const agents = await listAgentNames(db);
  const unknown = rules.flatMap(({ to_agent }, index) =>
    to_agent && !agents.includes(to_agent)
      ? [{ path: ["rules", index, "to_agent"], detail: "No agent has this name" }]
      : [],
  );
  if (unknown.length) throw refusePolicy(unknown.map(locate));
}

async function staffWarnings(db: Queryable, { queues, rules }: PolicyDocument): Promise<Fault[]> {
  const deciders = await listDeciders(db);
  const addresses = new Set(deciders.map(({ email }) => email));
  const warnings: Fault[] = queues.flatMap((queue, index) =>
    (["members", "leads"] as const).flatMap((list) =>
      (queue[list] ?? []).flatMap((email, at) =>
        addresses.has(email)
          ? []
          : [{ path: ["queues", index, list, at], detail: `${email} is not a user who can decide` }],
      ),
    ),
  );
  for (const [index, { effect, queue = DEFAULT_QUEUE, approvals = 1, escalate_to, on_timeout }] of rules.entries()) {
    const staff = staffAmong(deciders, queue, queues.filter(({ name }) => name === queue).flatMap(peopleOf)).length;
    if (effect === "review" && staff < approvals) {
      const detail = `It needs ${plural(approvals, "approval")} and ${queue} has ${plural(staff, "member")} who can decide, so its reviews escalate at once`;
      warnings.push({ path: ["rules", index, "queue"], detail });
    }
    if (escalate_to && !on_timeout) {
      warnings.push({
        path: ["rules", index, "escalate_to"],
        detail: "Add `on_timeout: escalate` to escalate at the deadline",
      });
    }
  }
  return warnings;
}

function passkeyWarnings({ rules }: PolicyDocument): Fault[] {
  if (relyingParty()) return [];
  const detail = `Nobody could approve these reviews. ${NO_PASSKEYS_HERE}`;
  return rules.flatMap((rule, index) => (rule.confirm_with ? { path: ["rules", index, "confirm_with"], detail } : []));
}

/** The warnings that a policy has whatever came before it. */
export const weaknessesOf = async (db: Queryable, document: PolicyDocument): Promise<Fault[]> => [
  ...coveredRules(document),
  ...(await looseRules(document)),
  ...(await staffWarnings(db, document)),
  ...passkeyWarnings(document),
];

/** Holds a policy against this install and the policy in force. It refuses an agent that does not exist and a test that fails, and warns of the rest. */
export async function vetPolicy(db: Queryable, read: ReadPolicy, inForce: PolicyDocument): Promise<PolicyIssue[]> {
  const { document, locate } = read;
  await requireKnownAgents(db, read);
  await requirePassingTests(read);
  const warnings = [
    ...(await describeQueueChanges(db, queueChanges(inForce, document), document)),
    ...(await weaknessesOf(db, document)),
  ];
  return warnings.slice(0, 100).map(locate);
}

/** All that can be checked with no database: the tests, and the warnings that do not depend on the install. */
export async function testPolicy(read: ReadPolicy): Promise<{ tests: number; warnings: PolicyIssue[] }> {
  const tests = await requirePassingTests(read);
  return {
    tests,
    warnings: [...coveredRules(read.document), ...(await looseRules(read.document))].slice(0, 100).map(read.locate),
  };
}
