import type { AccountEvent } from "@/lib/audit/types";
import { plural } from "@/lib/base/text";

const FAULTS = {
  wrong_password: "wrong password",
  wrong_passkey: "passkey not accepted",
  passkey_required: "a password without the passkey",
  disabled: "account disabled",
  passwords_off: "passwords are turned off",
  no_group: "in no group that has a role",
  no_email: "the provider sent no email address",
  groups_withheld: "groups not sent by the provider",
  unverified_email: "address not verified",
  email_taken: "address linked to another identity",
  provider_error: "single sign-on did not finish",
};

/** What the actor did, to follow the actor's name. */
export function describeAccountEvent({ action, data }: AccountEvent): string {
  switch (action) {
    case "user.created":
      return `added ${data.email} as ${data.role}`;
    case "user.invited":
      return `invited ${data.email} as ${data.role}`;
    case "user.joined":
      return "accepted their invitation";
    case "user.renamed":
      return `changed their name from “${data.from}” to “${data.to}”`;
    case "user.emails_chosen":
      return "changed what they are emailed about";
    case "user.replies_changed":
      return "changed their saved replies";
    case "user.role_changed":
      return `changed the role of ${data.email} from ${data.from} to ${data.to}`;
    case "user.queues_changed":
      return `set the queues that ${data.email} has from groups to ${data.to.join(", ") || "none"}`;
    case "user.linked":
      return `linked ${data.email} to ${data.issuer}`;
    case "user.unlinked":
      return `unlinked ${data.email} from ${data.issuer}`;
    case "user.disabled":
      return `disabled ${data.email}`;
    case "user.enabled":
      return `enabled ${data.email}`;
    case "user.signed_in":
      if (data.passkey) return `signed in with the passkey “${data.passkey.name}”`;
      return data.issuer ? "signed in by single sign-on" : "signed in";
    case "user.signed_out":
      return "signed out";
    case "sign_in.failed":
      if (data.reason === "unknown_user") return "refused a sign-in with an unknown address";
      return `refused a sign-in${data.email ? ` as ${data.email}` : ""}: ${FAULTS[data.reason]}`;
    case "sign_in.throttled":
      return `paused sign-in for ${data.email ?? "an unknown address"} after too many attempts`;
    case "password.changed":
      return "set a new password";
    case "password.reset":
      return `reset the password of ${data.email}`;
    case "passkey.added":
      return `added the passkey “${data.passkey.name}”`;
    case "passkey.removed":
      return `removed the passkey “${data.passkey.name}” of ${data.email}`;
    case "passkeys.required":
      return data.required ? "required passkeys of everyone with a password" : "stopped requiring passkeys";
    case "token.created":
      return `created the token “${data.name}” for ${data.email}`;
    case "token.revoked":
      return `revoked the token “${data.name}” of ${data.email}`;
    case "token.refused":
      return `refused the token “${data.name}” of ${data.email}: ${data.reason === "disabled" ? "account disabled" : "revoked"}`;
    case "slack_member.linked":
      return `linked the Slack member ${data.member_id} to ${data.email}`;
    case "slack_member.unlinked":
      return `unlinked the Slack member ${data.member_id} from ${data.email}`;
    case "agent.created":
      return `created the agent ${data.agent}`;
    case "key.created":
      return `created a key for ${data.agent}`;
    case "key.rotated":
      return `rotated the key of ${data.agent}, ending the old one ${data.grace_hours ? `within ${plural(data.grace_hours, "hour")}` : "at once"}`;
    case "key.revoked":
      return `revoked the key of ${data.agent} that ends in ${data.hint}`;
    case "key.refused":
      return `refused the ${data.reason} key of ${data.agent} that ends in ${data.hint}`;
    case "setup_link.issued":
      return "printed a link that creates the first admin";
  }
}
