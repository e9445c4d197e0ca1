import type { Actor, Role, UserActor } from "./actors";
import { Refusal } from "./errors";

/** A `lead` is a user who leads any queue. What they read is narrowed by `asHistoryReader`. */
type Holder = Role | "lead" | Exclude<Actor["type"], "user">;

/** Whoever is not listed is refused. `doing` completes the refusal's sentence. */
const PERMISSIONS = {
  "review.create": { holders: ["agent"], doing: "post reviews" },
  "review.resume": { holders: ["agent"], doing: "act as a review's agent" },
  "review.read": { holders: ["agent", "operator", "manager", "auditor", "admin"], doing: "read reviews" },
  "review.follow": {
    holders: ["operator", "manager", "auditor", "admin"],
    doing: "follow what people do with a review",
  },
  "review.read_all": { holders: ["manager", "auditor", "admin"], doing: "read every queue" },
  "review.decide": { holders: ["operator", "manager", "admin"], doing: "decide reviews" },
  "review.submit": { holders: ["manager", "admin"], doing: "post on behalf of an agent" },
  "tool.register": { holders: ["agent"], doing: "register tools" },
  "task.report": { holders: ["agent"], doing: "report tasks" },
  "audit.read": { holders: ["lead", "manager", "auditor", "admin"], doing: "read the audit history" },
  "audit.verify": { holders: ["manager", "auditor", "admin", "command"], doing: "verify the audit history" },
  "insights.read": { holders: ["lead", "manager", "auditor", "admin"], doing: "read insights" },
  "health.read": { holders: ["manager", "auditor", "admin"], doing: "read the agents' health" },
  "policy.read": { holders: ["manager", "auditor", "admin", "command"], doing: "read the policy" },
  "install.configure": { holders: ["admin", "command"], doing: "change this install's settings" },
  "account.manage": { holders: ["operator", "manager", "auditor", "admin"], doing: "manage an account" },
  "token.issue": { holders: ["command"], doing: "create a token for someone else" },
} satisfies Record<string, { holders: Holder[]; doing: string }>;

export type Permission = keyof typeof PERMISSIONS;

const holderOf = (actor: Actor): Holder => (actor.type === "user" ? actor.role : actor.type);

export function can(actor: Actor, permission: Permission): boolean {
  const holders: Holder[] = PERMISSIONS[permission].holders;
  if (holders.includes(holderOf(actor))) return true;
  return holders.includes("lead") && actor.type === "user" && actor.leads.length > 0;
}

export function authorize(actor: Actor, permission: Permission): void {
  if (can(actor, permission)) return;
  const who = actor.type === "user" ? `The ${actor.role} role` : actor.type === "agent" ? "An agent key" : actor.name;
  throw new Refusal("forbidden", `${who} may not ${PERMISSIONS[permission].doing}.`);
}

/** Whether this queue is the actor's to work in, by membership or by role. */
export const countsIn = (by: Actor, queue: string): boolean =>
  by.type === "user" && (can(by, "review.read_all") || by.queues.includes(queue));

export const mayDecideIn = (by: Actor, queue: string): boolean => can(by, "review.decide") && countsIn(by, queue);

export const readsHistoryOf = (by: UserActor, queue: string): boolean =>
  can(by, "review.read_all") || by.leads.includes(queue);
