import { EmailField } from "@/components/accounts/fields";
import { ActionDialog } from "@/components/forms/action-dialog";
import { Choices } from "@/components/forms/choices";
import type { ShownOnce } from "@/components/forms/credential-dialog";
import { type IssuedLink, LINK_HOURS, type User } from "@/lib/accounts/types";
import type { Role } from "@/lib/base/actors";
import { plural } from "@/lib/base/text";
import { requirePasskeysAction, resetPasskeysAction } from "@/web/actions/passkeys";
import {
  inviteUserAction,
  resetPasswordAction,
  setDisabledAction,
  setRoleAction,
  unlinkUserAction,
} from "@/web/actions/users";

export interface UserDialogProps {
  user: User;
  onClose: () => void;
}

const ROLE_CHOICES: { value: Role; label: string; detail: string }[] = [
  { value: "operator", label: "Operator", detail: "Sees and decides the reviews in their queues." },
  { value: "manager", label: "Manager", detail: "Sees and decides every review, and reads the audit history." },
  { value: "auditor", label: "Auditor", detail: "Reads every review and the audit history. Changes nothing." },
  { value: "admin", label: "Admin", detail: "A manager who also manages users, agents and settings." },
];

const revealLink = ({ email, purpose, url, emailed }: IssuedLink): ShownOnce => ({
  title: purpose === "reset" ? "Reset link" : "Invitation link",
  description: `${emailed ? `It is being emailed to ${email}. Give it to` : `Send it to ${email} and`} nobody else. It works once, within ${plural(LINK_HOURS[purpose] / 24, "day")}.`,
  noun: "link",
  value: url,
});

export function InviteDialog({ onClose }: { onClose: () => void }) {
  return (
    <ActionDialog
      title="Invite a user"
      description="You get a link to send them, where they choose a password."
      confirmLabel="Create invitation"
      submit={(value) => inviteUserAction(value("email"), value("role"))}
      reveal={({ invite_url = "", ...invited }) => revealLink({ ...invited, purpose: "invitation", url: invite_url })}
      onClose={onClose}
    >
      <EmailField autoComplete="off" />
      <Choices legend="Role" name="role" initial="operator" choices={ROLE_CHOICES} />
    </ActionDialog>
  );
}

export function RoleDialog({ user, onClose }: UserDialogProps) {
  return (
    <ActionDialog
      title={`Change the role of ${user.email}`}
      description="It applies at once, to their tokens too."
      confirmLabel="Change role"
      submit={(value) => setRoleAction(user.email, value("role"))}
      onClose={onClose}
    >
      <Choices legend="Role" name="role" initial={user.role} choices={ROLE_CHOICES} />
    </ActionDialog>
  );
}

export function ResetDialog({ user, onClose }: UserDialogProps) {
  const wording =
    user.status === "invited"
      ? {
          title: `Invite ${user.email} again?`,
          description: "You get a new link to send them. The earlier one stops working.",
          confirmLabel: "Create invitation",
        }
      : {
          title: `Reset the password of ${user.email}?`,
          description:
            "Their password and passkeys stop working, and they are signed out. You get a link to send them.",
          confirmLabel: "Reset password",
          danger: true,
        };
  return (
    <ActionDialog {...wording} submit={() => resetPasswordAction(user.email)} reveal={revealLink} onClose={onClose} />
  );
}

export function DisableDialog({ user, onClose }: UserDialogProps) {
  return (
    <ActionDialog
      title={`Disable ${user.email}?`}
      description="They are signed out at once and their tokens are refused. Their decisions stay on record."
      confirmLabel="Disable user"
      danger
      submit={() => setDisabledAction(user.email, true)}
      onClose={onClose}
    />
  );
}

export function EnableDialog({ user, onClose }: UserDialogProps) {
  return (
    <ActionDialog
      title={`Enable ${user.email}?`}
      description={`They get the ${user.role} role back, and their password and tokens work again.`}
      confirmLabel="Enable user"
      submit={() => setDisabledAction(user.email, false)}
      onClose={onClose}
    />
  );
}

export function UnlinkDialog({ user, onClose }: UserDialogProps) {
  return (
    <ActionDialog
      title={`Unlink ${user.email} from the provider?`}
      description="They are signed out. Whoever next signs in with this verified address gets the account, with its tokens and history."
      confirmLabel="Unlink user"
      danger
      submit={() => unlinkUserAction(user.email)}
      onClose={onClose}
    />
  );
}

export function ResetPasskeysDialog({ user, onClose }: UserDialogProps) {
  return (
    <ActionDialog
      title={`Remove the passkeys of ${user.email}?`}
      description="They are signed out. Whoever next signs in to the account can add a new passkey, so make sure that it is they who are asking."
      confirmLabel="Remove passkeys"
      danger
      submit={() => resetPasskeysAction(user.email)}
      onClose={onClose}
    />
  );
}

export function RequirePasskeysDialog({ required, onClose }: { required: boolean; onClose: () => void }) {
  const wording = required
    ? {
        title: "Stop requiring passkeys?",
        description: "A password alone signs people in again. Rules that ask for a passkey still do.",
        confirmLabel: "Stop requiring",
        danger: true,
      }
    : {
        title: "Require passkeys?",
        description:
          "Everyone who signed in with a password, you included, must use their passkey or add one before they go on. Tokens and single sign-on go on working.",
        confirmLabel: "Require passkeys",
      };
  return <ActionDialog {...wording} submit={() => requirePasskeysAction(!required)} onClose={onClose} />;
}
