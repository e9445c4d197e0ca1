import type { Role } from "@/db/types";

export const MIN_PASSWORD_LENGTH = 10;
export const MAX_PASSWORD_LENGTH = 256;

export type LinkPurpose = "setup" | "invitation" | "reset";

export interface User {
  id: string;
  email: string;
  name: string;
  role: Role;
  /** The queues in which the policy lists the user, and those that their groups give them. */
  queues: string[];
  leads: string[];
  /** How many they have. */
  passkeys: number;
  /** `invited` and `reset` wait for the user to choose a password. */
  status: "active" | "invited" | "reset" | "disabled";
  /** Whether they come from the OIDC provider. */
  sso: boolean;
  /** Disabled until they sign in as a member of a mapped group again. */
  disabled_by_groups: boolean;
  link_expired: boolean;
  /** Why the mail with their present link has not gone out, if an attempt failed. */
  link_mail_error: string | null;
  last_signed_in_at: string | null;
}

export interface Token {
  id: string;
  name: string;
  hint: string;
  created_at: string;
  last_used_at: string | null;
}

/** The only time that a link is seen. */
export interface IssuedLink {
  email: string;
  purpose: Exclude<LinkPurpose, "setup">;
  url: string;
  /** There only if the link is also being mailed to the user. */
  emailed?: true;
}

export const LINK_HOURS: Record<LinkPurpose, number> = { setup: 24, invitation: 7 * 24, reset: 24 };

export interface SavedReply {
  id: number;
  text: string;
}

export const MAX_REPLIES = 12;
export const MAX_REPLY_LENGTH = 1000;
