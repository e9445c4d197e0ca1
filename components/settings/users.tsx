"use client";

import { Plus } from "lucide-react";
import { type ComponentType, useState } from "react";
import { LastSeen } from "@/components/accounts/last-seen";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { MenuItem } from "@/components/ui/menu";
import { Section } from "@/components/ui/section";
import { Table, Td, Th } from "@/components/ui/table";
import type { User } from "@/lib/accounts/types";
import { RowMenu } from "./row-menu";
import {
  DisableDialog,
  EnableDialog,
  InviteDialog,
  ResetDialog,
  RoleDialog,
  type UserDialogProps,
} from "./user-dialogs";

export function Users({ users, ownId }: { users: User[]; ownId: string }) {
  const [inviting, setInviting] = useState(false);
  return (
    <Section
      title="Users"
      description="The people who may sign in. A user is disabled and never deleted, so the history keeps its names."
      aside={
        <Button variant="primary" onClick={() => setInviting(true)}>
          <Plus aria-hidden />
          Invite user
        </Button>
      }
    >
      <Table label="Users">
        <thead>
          <tr>
            <Th>User</Th>
            <Th className="max-sm:hidden">Role</Th>
            <Th className="max-sm:hidden">Status</Th>
            <Th className="max-md:hidden">Last signed in</Th>
            <Th className="w-0">
              <span className="sr-only">Actions</span>
            </Th>
          </tr>
        </thead>
        <tbody>
          {users.map((user) => (
            <UserRow key={user.id} user={user} own={user.id === ownId} />
          ))}
        </tbody>
      </Table>
      {inviting && <InviteDialog onClose={() => setInviting(false)} />}
    </Section>
  );
}

function Status({ user: { status, link_expired } }: { user: User }) {
  if (status === "active") return <Badge tone="success">Active</Badge>;
  if (status === "disabled") return <Badge>Disabled</Badge>;
  if (link_expired) return <Badge tone="warning">{status === "invited" ? "Invitation" : "Reset link"} expired</Badge>;
  return <Badge tone="info">{status === "invited" ? "Invited" : "Password reset"}</Badge>;
}

function UserRow({ user, own }: { user: User; own: boolean }) {
  const [Open, setOpen] = useState<ComponentType<UserDialogProps> | null>(null);
  const open = (dialog: ComponentType<UserDialogProps>) => () => setOpen(() => dialog);
  return (
    <tr>
      <Td className="wrap-anywhere">
        <div className="font-medium">
          <bdi>{user.name}</bdi>
          {own && <span className="font-normal text-muted"> (you)</span>}
        </div>
        <div className="text-xs text-muted">{user.email}</div>
        <div className="mt-1.5 flex items-center gap-2 sm:hidden">
          <span className="capitalize">{user.role}</span>
          <Status user={user} />
        </div>
      </Td>
      <Td className="capitalize max-sm:hidden">{user.role}</Td>
      <Td className="max-sm:hidden">
        <Status user={user} />
      </Td>
      <Td className="whitespace-nowrap text-muted max-md:hidden">
        <LastSeen at={user.last_signed_in_at} />
      </Td>
      <Td>
        <RowMenu subject={user.email}>
          <MenuItem onSelect={open(RoleDialog)}>Change role</MenuItem>
          {user.status === "disabled" && <MenuItem onSelect={open(EnableDialog)}>Enable</MenuItem>}
          {user.status !== "disabled" && !own && (
            <>
              <MenuItem onSelect={open(ResetDialog)}>
                {user.status === "invited" ? "Invite again" : "Reset password"}
              </MenuItem>
              <MenuItem danger onSelect={open(DisableDialog)}>
                Disable
              </MenuItem>
            </>
          )}
        </RowMenu>
        {Open && <Open user={user} onClose={() => setOpen(null)} />}
      </Td>
    </tr>
  );
}
