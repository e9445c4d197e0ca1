import { z } from "zod";
import type { SsoRefusal } from "@/db/types";
import { ROLES } from "@/db/types";
import { count, type EventOf, flag, level, passkey, text, word } from "./shapes";

export type SignInFault =
  "wrong_password" | "unknown_user" | "passwords_off" | "passkey_required" | "wrong_passkey" | SsoRefusal;

const role = z.enum(ROLES);
const user = z.object({ email: text });
const identity = user.extend({ issuer: text, subject: text });
const token = user.extend({ name: text, hint: text });
const member = user.extend({ workspace_id: text, member_id: text });
const key = z.object({ agent: text, hint: text });

/** `hint` is the last four characters of a key or token. No event holds a secret or a link. */
export const ACCOUNT_EVENTS = {
  "user.created": user.extend({ role }),
  "user.invited": user.extend({ role }),
  "user.joined": user,
  "user.renamed": user.extend({ from: text, to: text }),
  "user.role_changed": user.extend({ from: role, to: role }),
  "user.emails_chosen": user.extend({ new_from: level.nullable(), reminders: flag, escalations: flag }),
  "user.replies_changed": user.extend({ count }),
  "user.queues_changed": user.extend({ from: text.array(), to: text.array() }),
  "user.linked": identity,
  "user.unlinked": identity,
  "user.disabled": user,
  "user.enabled": user,
  "user.signed_in": user.extend({ issuer: text.optional(), passkey: passkey.optional() }),
  "user.signed_out": user,
  // An address that belongs to nobody is left out: it may be a password typed into the wrong field.
  "sign_in.failed": z.object({
    email: text.nullable(),
    reason: word<SignInFault>(),
    issuer: text.optional(),
    subject: text.optional(),
  }),
  "sign_in.throttled": z.object({ email: text.nullable() }),
  "password.changed": user,
  "password.reset": user,
  "passkey.added": user.extend({ passkey }),
  "passkey.removed": user.extend({ passkey }),
  "passkeys.required": z.object({ required: flag }),
  "token.created": token,
  "token.revoked": token,
  "token.refused": token.extend({ reason: z.enum(["revoked", "disabled"]) }),
  "slack_member.linked": member,
  "slack_member.unlinked": member,
  "agent.created": key,
  "key.created": key,
  "key.rotated": key.extend({ grace_hours: count }),
  "key.revoked": key,
  "key.refused": key.extend({ reason: z.enum(["revoked", "rotated"]) }),
  "setup_link.issued": z.object({ valid_hours: count }),
};

export type AccountEvent = EventOf<typeof ACCOUNT_EVENTS>;
