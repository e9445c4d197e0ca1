import type { ActorRef, Effect, Issue, Kind, Level, TimeoutPath } from "@/db/types";
import type { NamedChanges } from "@/lib/audit/actions/policy";

export { EFFECTS, type Effect } from "@/db/types";

export interface Queue {
  name: string;
  /** It counts only in the version in which the queue is new. */
  renamed_from?: string;
  members: string[];
  /** Members too, who also read the queue's history and insights. */
  leads?: string[];
}

export const peopleOf = ({ members, leads = [] }: Queue): string[] => [...new Set([...members, ...leads])];

/** All that is given must hold. Within a list, any one will do. */
export interface When {
  agent?: string[];
  tool?: string[];
  kind?: Kind[];
  priority?: Level[];
  condition?: string;
}

export interface Rule {
  name: string;
  when: When;
  effect: Effect;
  queue?: string;
  risk?: Level;
  approvals?: number;
  confirm_with?: "passkey";
  deadline?: string;
  valid_for?: string;
  on_timeout?: TimeoutPath;
  escalate_to?: string[];
  to_agent?: string;
  /** For the person who decides, and for the model that briefs them. */
  guidance?: string;
  limits?: Limit[];
  /** The most that an operator may grant. */
  grants?: Ceiling;
}

/** At most `max` within any `per`, for each agent. It counts calls unless `sum` names an argument. */
export interface Limit {
  max: number;
  per: string;
  sum?: string;
  by?: string;
}

export interface Ceiling {
  for: string;
  calls: number;
}

export interface PolicyTest {
  name: string;
  call: {
    agent: string;
    tool: string;
    args: Record<string, unknown>;
    risk?: Level;
    read_only_hint?: boolean;
    input_schema?: Record<string, unknown>;
    at?: string;
  };
  /** A `rule` of null expects that no rule catches the call. */
  expect: { effect?: Effect; rule?: string | null; queue?: string; approvals?: number };
}

export interface Guidance {
  rule: string;
  text: string;
}

export interface PolicyDocument {
  queues: Queue[];
  rules: Rule[];
  tests?: PolicyTest[];
}

/** The `errors` of an `invalid_policy` refusal have this shape. */
export interface PolicyIssue extends Issue {
  line: number;
}

export interface PolicyVersion {
  /** 0 until a policy is applied. */
  version: number;
  source: string;
  document: PolicyDocument;
  applied_by: ActorRef | null;
  applied_at: string | null;
}

/** How a policy treats one review when it arrives. */
export interface Treatment {
  rule: string | null;
  effect: Effect;
  /** These four count only where the effect is `review`. */
  queue: string;
  approvals: number;
  risk: Level;
  passkey: boolean;
  to_agent: string | null;
  /** The rule's condition could not be evaluated, so the review goes to a person. */
  failed: boolean;
}

/** Most worrying first. `overruled` is what a person rejected, edited or answered and only the draft would let pass. */
export const DIFFERENCE_TYPES = ["overruled", "unreviewed", "denied", "reviewed", "rerouted"] as const;
export type DifferenceType = (typeof DIFFERENCE_TYPES)[number];

export interface Difference {
  review: { id: string; number: number; title: string; agent: string; created_at: string };
  /** What a person did, such as "rejected". */
  human: { did: "approved" | "edited" | "rejected" | "answered" | "requeued"; by: string; note: string | null } | null;
  /** Under the policy in force, and under the draft. */
  was: Treatment;
  would: Treatment;
}

export interface DryRun {
  /** Against the policy in force, by name. */
  changes: Record<"rules" | "queues", NamedChanges>;
  /** How many of the latest reviews were tried, and when the oldest of them arrived. */
  tried: number;
  since: string | null;
  /** There are older reviews that were not tried. */
  more: boolean;
  differences: Record<DifferenceType, { count: number; examples: Difference[] }>;
  /** In the policy's order. A rule that catches nothing may be shadowed or misspelt. */
  rules: {
    name: string;
    caught: number;
    failed: number /** How often its limits made it stand aside. */;
    limited?: number;
  }[];
  /** How many tests the policy has. All of them have passed. */
  tests: number;
  /** `standing` marks one that the policy in force has too. */
  warnings: (PolicyIssue & { standing?: true })[];
}

/**
 * A rule's place among the others, with the earlier rules that keep some of its calls. It has none if a rule that catches
 * all its calls is a strict rule, or stands ahead of one.
 */
export type Placement = { index: number; behind: string[] } | { covered_by: string; strict: string };
