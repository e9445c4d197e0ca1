"use client";

import { type ComponentType, useState } from "react";
import { LastSeen } from "@/components/accounts/last-seen";
import { AddButton } from "@/components/forms/add-button";
import { type RowAction, RowMenu } from "@/components/forms/row-menu";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/section";
import { ActionsTh, Table, Td, Th } from "@/components/ui/table";
import type { User } from "@/lib/accounts/types";
import { DEFAULT_QUEUE } from "@/lib/base/actors";
import { plural } from "@/lib/base/text";
import {
  DisableDialog,
  EnableDialog,
  InviteDialog,
  RequirePasskeysDialog,
  ResetDialog,
  ResetPasskeysDialog,
  RoleDialog,
  UnlinkDialog,
  type UserDialogProps,
} from "./user-dialogs";

export function Users({ users, ownId, passwords }: { users: User[]; ownId: string; passwords: boolean }) {
  const [inviting, setInviting] = useState(false);
  return (
    <Section
      title="Users"
      description={`${passwords ? "The people who may sign in." : "People appear here at their first single sign-on."} When someone leaves, disable them: their decisions stay on record.`}
      aside={passwords && <AddButton onClick={() => setInviting(true)}>Invite user</AddButton>}
    >
      <Table label="Users">
        <thead>
          <tr>
            <Th>User</Th>
            <Th className="max-sm:hidden">Role</Th>
            <Th className="max-sm:hidden">Queues</Th>
            <Th className="max-sm:hidden">Status</Th>
            <Th className="max-md:hidden">Last signed in</Th>
            <ActionsTh />
          </tr>
        </thead>
        <tbody>
          {users.map((user) => (
            <UserRow key={user.id} user={user} own={user.id === ownId} passwords={passwords} />
          ))}
        </tbody>
      </Table>
      {inviting && <InviteDialog onClose={() => setInviting(false)} />}
    </Section>
  );
}

export function PasskeyRequirement({ users, required }: { users: User[]; required: boolean }) {
  const [changing, setChanging] = useState(false);
  const withPassword = users.filter(({ sso, status }) => !sso && status === "active");
  const ready = withPassword.filter(({ passkeys }) => passkeys > 0).length;
  return (
    <Section
      title="Passkeys"
      description={
        required ? "Everyone who has a password must sign in with a passkey." : "A password alone signs people in."
      }
      aside={<Button onClick={() => setChanging(true)}>{required ? "Stop requiring" : "Require passkeys"}</Button>}
    >
      <p className="text-muted">
        Users with a password who have a passkey: {ready} of {withPassword.length}.
      </p>
      {changing && <RequirePasskeysDialog required={required} onClose={() => setChanging(false)} />}
    </Section>
  );
}

interface RowProps {
  user: User;
  own: boolean;
  passwords: boolean;
}

function Status({ user: { status, sso, disabled_by_groups, link_expired }, passwords }: Omit<RowProps, "own">) {
  if (disabled_by_groups) return <Badge tone="warning">In no group</Badge>;
  if (!passwords && !sso && status !== "disabled") return <Badge tone="info">Not linked yet</Badge>;
  if (status === "active") return <Badge tone="success">Active</Badge>;
  if (status === "disabled") return <Badge>Disabled</Badge>;
  if (link_expired) return <Badge tone="warning">{status === "invited" ? "Invitation" : "Reset link"} expired</Badge>;
  return <Badge tone="info">{status === "invited" ? "Invited" : "Password reset"}</Badge>;
}

function queuesOf({ role, queues, leads }: User): string {
  const named = (queue: string) => (leads.includes(queue) ? `${queue} (lead)` : queue);
  if (role === "operator") return [...new Set([DEFAULT_QUEUE, ...queues])].map(named).join(", ");
  if (role === "auditor") return "Reads all";
  return queues.length ? `All; member of ${queues.join(", ")}` : "All";
}

function UserRow({ user, own, passwords }: RowProps) {
  const [Open, setOpen] = useState<ComponentType<UserDialogProps> | null>(null);
  const open = (dialog: ComponentType<UserDialogProps>) => () => setOpen(() => dialog);
  const actions: RowAction[] = user.sso ? [] : [{ label: "Change role", open: open(RoleDialog) }];
  if (user.sso && !own) actions.push({ label: "Unlink", open: open(UnlinkDialog) });
  if (user.status === "disabled") actions.push({ label: "Enable", open: open(EnableDialog) });
  else if (!own && !user.sso && passwords)
    actions.push({ label: user.status === "invited" ? "Invite again" : "Reset password", open: open(ResetDialog) });
  if (!own && user.passkeys > 0) actions.push({ label: "Remove passkeys", open: open(ResetPasskeysDialog) });
  if (!own && (user.status !== "disabled" || user.disabled_by_groups))
    actions.push({ label: "Disable", danger: true, open: open(DisableDialog) });
  return (
    <tr>
      <Td className="wrap-anywhere">
        <div className="font-medium">
          <bdi>{user.name}</bdi>
          {own && <span className="font-normal text-muted"> (you)</span>}
        </div>
        <div className="text-xs text-muted">{user.email}</div>
        {user.link_mail_error && <div className="mt-1 text-xs text-danger">{user.link_mail_error}</div>}
        <div className="mt-1 flex flex-wrap gap-1 empty:hidden">
          {user.sso && <Badge>Single sign-on</Badge>}
          {user.passkeys > 0 && <Badge>{plural(user.passkeys, "passkey")}</Badge>}
        </div>
        <div className="mt-1.5 flex items-center gap-2 sm:hidden">
          <span className="capitalize">{user.role}</span>
          <Status user={user} passwords={passwords} />
        </div>
        <div className="mt-1 text-xs text-muted sm:hidden">Queues: {queuesOf(user)}</div>
      </Td>
      <Td className="capitalize max-sm:hidden">{user.role}</Td>
      <Td className="wrap-anywhere max-sm:hidden">{queuesOf(user)}</Td>
      <Td className="max-sm:hidden">
        <Status user={user} passwords={passwords} />
      </Td>
      <Td className="whitespace-nowrap text-muted max-md:hidden">
        <LastSeen at={user.last_signed_in_at} />
      </Td>
      <Td>
        {actions.length > 0 && <RowMenu subject={user.email} actions={actions} />}
        {Open && <Open user={user} onClose={() => setOpen(null)} />}
      </Td>
    </tr>
  );
}
