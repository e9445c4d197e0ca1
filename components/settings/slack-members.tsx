"use client";

import { useId, useState } from "react";
import { ActionDialog } from "@/components/forms/action-dialog";
import { AddButton } from "@/components/forms/add-button";
import { TextField } from "@/components/forms/form";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/section";
import { ActionsTh, Table, Td, Th } from "@/components/ui/table";
import type { LinkedMember } from "@/lib/notifications/drivers/slack/types";
import { linkMemberAction, unlinkMemberAction } from "@/web/actions/slack";

export function SlackMembers({ members, emails }: { members: LinkedMember[]; emails: string[] }) {
  const [linking, setLinking] = useState(false);
  return (
    <Section
      title="Slack members"
      description="Who may press Approve and Reject in Slack. Each acts as their user here, with that user's role and queues."
      aside={<AddButton onClick={() => setLinking(true)}>Link member</AddButton>}
    >
      {members.length === 0 ? (
        <Callout>Nobody is linked yet. Whoever presses a button in Slack is told the two IDs to give you.</Callout>
      ) : (
        <Table label="Slack members">
          <thead>
            <tr>
              <Th>User</Th>
              <Th className="max-sm:hidden">Member</Th>
              <Th className="max-sm:hidden">Workspace</Th>
              <ActionsTh />
            </tr>
          </thead>
          <tbody>
            {members.map((member) => (
              <MemberRow key={`${member.workspace_id} ${member.member_id}`} member={member} />
            ))}
          </tbody>
        </Table>
      )}
      {linking && <LinkDialog emails={emails} workspace={members[0]?.workspace_id} onClose={() => setLinking(false)} />}
    </Section>
  );
}

function MemberRow({ member: { email, role, disabled, workspace_id, member_id } }: { member: LinkedMember }) {
  const [unlinking, setUnlinking] = useState(false);
  return (
    <tr>
      <Td className="wrap-anywhere">
        <div className="font-medium">{email}</div>
        <div className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
          <span className="capitalize">{role}</span>
          {disabled ? <Badge>Disabled</Badge> : role === "auditor" && <Badge>Cannot decide</Badge>}
        </div>
        <div className="font-mono text-xs/5 sm:hidden">
          {member_id} in {workspace_id}
        </div>
      </Td>
      <Td className="font-mono text-xs max-sm:hidden">{member_id}</Td>
      <Td className="font-mono text-xs max-sm:hidden">{workspace_id}</Td>
      <Td>
        <Button variant="ghost" aria-label={`Unlink ${member_id} from ${email}`} onClick={() => setUnlinking(true)}>
          Unlink
        </Button>
        {unlinking && (
          <ActionDialog
            title={`Unlink ${member_id} from ${email}?`}
            description="Their clicks in Slack are refused at once. They can still decide here."
            confirmLabel="Unlink member"
            danger
            submit={() => unlinkMemberAction(workspace_id, member_id)}
            onClose={() => setUnlinking(false)}
          />
        )}
      </Td>
    </tr>
  );
}

function LinkDialog({ emails, workspace, onClose }: { emails: string[]; workspace?: string; onClose: () => void }) {
  const listId = useId();
  const typed = { autoComplete: "off", spellCheck: false };
  return (
    <ActionDialog
      title="Link a Slack member"
      description="Whoever holds this Slack account can then decide in the user's name."
      confirmLabel="Link member"
      submit={(value) => linkMemberAction(value("email"), value("workspace_id"), value("member_id"))}
      onClose={onClose}
    >
      <TextField name="email" label="User's email" type="email" list={listId} {...typed} />
      <datalist id={listId}>
        {emails.map((email) => (
          <option key={email} value={email} />
        ))}
      </datalist>
      <TextField name="member_id" label="Member ID" hint="In their Slack profile: More, Copy member ID." {...typed} />
      <TextField
        name="workspace_id"
        label="Workspace ID"
        defaultValue={workspace}
        hint="It starts with T, and follows /client/ in Slack's address in a browser."
        {...typed}
      />
    </ActionDialog>
  );
}
