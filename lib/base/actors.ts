import type { Role } from "@/db/types";

export { type ActorRef, type ActorType, ROLES, type Role } from "@/db/types";

export const DEFAULT_QUEUE = "default";
export const MANAGERS_QUEUE = "managers";

/** The way by which a request came in. */
export type Via = "web" | "api" | "slack";

export interface UserActor {
  type: "user";
  id: string;
  name: string;
  email: string;
  role: Role;
  /** The queues that the user is a member of. Managers, admins and auditors reach further by their role. */
  queues: string[];
  /** Those of their queues whose history and insights the user may read. */
  leads: string[];
  via: Via;
}

export interface AgentActor {
  type: "agent";
  id: string;
  name: string;
}

/** The product acting by itself, or someone at the server's command line. */
export interface SystemActor {
  type: "policy" | "timeout" | "command" | "system";
  id: string | null;
  name: string;
}

/** Someone who presented a credential. */
export type Caller = UserActor | AgentActor;
export type Actor = Caller | SystemActor;

/** A caller, and what they presented: the digest of a key or token, or the id of a sign-in. */
export interface Access {
  credential: string;
  caller: Caller;
}
