import type { Level, Role } from "@/db/types";
import type { SsoRefusal } from "@/lib/sso/types";

export type SignInFault = "wrong_password" | "unknown_user" | "passwords_off" | SsoRefusal;

/** `hint` is the last four characters of a key or token. No event holds a secret or a link. */
export type AccountEvent =
  | { action: "user.created"; data: { email: string; role: Role } }
  | { action: "user.invited"; data: { email: string; role: Role } }
  | { action: "user.joined"; data: { email: string } }
  | { action: "user.renamed"; data: { email: string; from: string; to: string } }
  | { action: "user.role_changed"; data: { email: string; from: Role; to: Role } }
  | {
      action: "user.emails_chosen";
      data: { email: string; new_from: Level | null; reminders: boolean; escalations: boolean };
    }
  | { action: "user.queues_changed"; data: { email: string; from: string[]; to: string[] } }
  | { action: "user.linked"; data: { email: string; issuer: string; subject: string } }
  | { action: "user.unlinked"; data: { email: string; issuer: string; subject: string } }
  | { action: "user.disabled"; data: { email: string } }
  | { action: "user.enabled"; data: { email: string } }
  | { action: "user.signed_in"; data: { email: string; issuer?: string } }
  | { action: "user.signed_out"; data: { email: string } }
  // An address that belongs to nobody is left out: it may be a password typed into the wrong field.
  | { action: "sign_in.failed"; data: { email: string | null; reason: SignInFault; issuer?: string; subject?: string } }
  | { action: "sign_in.throttled"; data: { email: string | null } }
  | { action: "password.changed"; data: { email: string } }
  | { action: "password.reset"; data: { email: string } }
  | { action: "token.created"; data: { email: string; name: string; hint: string } }
  | { action: "token.revoked"; data: { email: string; name: string; hint: string } }
  | { action: "token.refused"; data: { email: string; name: string; hint: string; reason: "revoked" | "disabled" } }
  | { action: "slack_member.linked"; data: { email: string; workspace_id: string; member_id: string } }
  | { action: "slack_member.unlinked"; data: { email: string; workspace_id: string; member_id: string } }
  | { action: "agent.created"; data: { agent: string; hint: string } }
  | { action: "key.created"; data: { agent: string; hint: string } }
  | { action: "key.rotated"; data: { agent: string; hint: string; grace_hours: number } }
  | { action: "key.revoked"; data: { agent: string; hint: string } }
  | { action: "key.refused"; data: { agent: string; hint: string; reason: "revoked" | "rotated" } }
  | { action: "setup_link.issued"; data: { valid_hours: number } };
